import type { Block, Expression, Plan } from '@belay/workflow-model';

/** The prefix of built-in plans' ids. It cannot collide with a workflow's id, which has no slash. */
const PREFIX = 'a2a/';

/** The names under which tasks with no skill are stored. */
export const QUESTION = 'question';
export const HANDOFF = 'handoff';

const input = (...path: string[]): Expression => ({
  kind: 'path',
  root: { kind: 'input' },
  path,
  missing: 'null',
});

function planOf(name: string, root: Block): Plan {
  return { format: 'steps', id: PREFIX + name, name, inputs: [], env: [], longNumbers: true, root };
}

/** Its input is `{input, by}`: the skill's own input, and the name of whoever asked. */
export function skillPlan(skill: string): Plan {
  const call = { id: skill, step: skill, arguments: input(), shown: input('input'), options: {} };
  return planOf(skill, { kind: 'call', target: { kind: 'skill', skill }, ...call });
}

/** Relays a task to an exposed agent. Its input is the call's arguments. */
export function relayPlan(agent: string): Plan {
  const call = { id: 'ask', step: 'ask', arguments: input(), options: {} };
  return planOf(`agents/${agent}`, { kind: 'call', target: { kind: 'a2a', agent, relay: true }, ...call });
}

/**
 * The plan of a task that must first ask which skill to use. Only the task's caller should see that question, so it is
 * not a work item. The run just fails the task if no answer comes within an hour.
 */
export const QUESTION_PLAN = planOf(QUESTION, {
  kind: 'flow',
  id: QUESTION,
  nodes: [
    {
      block: { kind: 'wait', id: 'answer', step: QUESTION, after: { kind: 'literal', value: '1 hour' } },
      next: [{ to: 1 }],
    },
    {
      block: {
        kind: 'end',
        id: 'silence',
        outcome: {
          kind: 'failure',
          code: 'timed_out',
          message: { kind: 'literal', value: 'No skill was chosen within an hour.' },
          step: QUESTION,
        },
      },
      next: [],
    },
  ],
});

export const HANDOFF_PLAN = planOf(HANDOFF, {
  kind: 'wait',
  id: HANDOFF,
  step: HANDOFF,
  item: { kind: 'input', prompt: input('prompt'), data: input('data'), computedSchema: input('schema') },
});

export function isBuiltInPlan(workflowId: string): boolean {
  return workflowId.startsWith(PREFIX);
}
