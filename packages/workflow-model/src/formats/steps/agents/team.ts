// Sub-agents and workflows as an agent's tools. A sub-agent is the same conversation block, nested once for each level
// that the roster can reach, so its turns and calls belong to the run that asks it.
import type { Site } from '../../../diagnostics/report.ts';
import { apply, joined, literal, mapping, variable } from '../../../expressions/build.ts';
import type { Block, CallOptions, FlowBlock, FlowNode, Transition } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { assign, give } from '../../../plan/set-blocks.ts';
import { HIDDEN } from '../references.ts';

export const AGENT_PREFIX = 'agent:';
export const WORKFLOW_PREFIX = 'workflow:';
/** How many levels of sub-agents there may be below a step's own agent. */
const DEEPEST_SUB_AGENT = 5;

/** What the agents at one level may call, beside ordinary tools. */
export interface Team {
  readonly workflows: ReadonlyMap<string, Site>;
  /** The level of their sub-agents, if they have any. */
  readonly below?: Team | 'too_deep';
}

export interface Member {
  readonly agents: readonly string[];
  readonly workflows: readonly (readonly [id: string, site: Site])[];
}

/** The levels from these agents down. Whoever is reached is added to `reached`. */
export function teamOf(
  members: ReadonlyMap<string, Member>,
  ids: Iterable<string>,
  reached: Set<string | null>,
  depth = 0,
): Team {
  const level = [...ids].flatMap((id) => members.get(id) ?? []);
  for (const id of ids) reached.add(id);
  const workflows = new Map(level.flatMap((member) => member.workflows));
  const asked = new Set(level.flatMap((member) => member.agents));
  if (asked.size === 0) return { workflows };
  return { workflows, below: depth === DEEPEST_SUB_AGENT ? 'too_deep' : teamOf(members, asked, reached, depth + 1) };
}

/** How many conversations and child calls the team adds to a plan. */
export function sizeOf({ workflows, below }: Team): number {
  return workflows.size + (typeof below === 'object' ? 1 + sizeOf(below) : 0);
}

/** Whether the path of a child run's step is that of an agent's tool call. */
export function isWorkflowTool(path: string): boolean {
  return /\/tools(?:#\d+)?\[\d+\]\/run_[^/]*$/.test(path);
}

/** A model that was told of these might ask again, and so repeat an effect, undo a cancel, or go round in a circle. */
const NEVER_TOLD = ['unknown_outcome', 'child_cancelled', 'limit_exceeded'];
/** The sub-agent has been told that it may ask no deeper. */
const WARNED = `${HIDDEN}warned`;

interface Place {
  readonly step: string;
  readonly options: CallOptions;
  /** The variables of the flow that makes one tool call. */
  readonly variables: { readonly call: string; readonly error: string; readonly edited: string };
  /** The id of the sub-agent that the call asks, or null. */
  readonly asked: Expression;
  readonly converse: (team: Team) => Omit<FlowBlock, 'id'>;
  /** The index that the first node will have. */
  readonly first: number;
}

/** The nodes that a team adds to the flow of one tool call, with the transitions that lead to them. */
export function teamCalls(
  { workflows, below }: Team,
  { step, options, variables: { call, error, edited }, asked, converse, first }: Place,
): { nodes: FlowNode[]; next: Transition[]; locals: string[] } {
  const nodes: FlowNode[] = [];
  const next: Transition[] = [];
  const add = (block: Block, more: Partial<FlowNode> = {}) => first + nodes.push({ block, next: [], ...more }) - 1;
  const onError = (to: number | null) => [{ except: NEVER_TOLD, variable: error, to }];

  if (below === 'too_deep') {
    const why = joined('The agent "', asked, `" was not asked: sub-agents nest at most ${DEEPEST_SUB_AGENT} deep.`);
    const circle = joined(why, ' Look for agents that keep asking each other.');
    const stop = add(give('too_deep', apply('fail', literal('limit_exceeded'), circle)));
    const warn = add(
      assign('warn', [
        [WARNED, literal(true)],
        [error, mapping({ message: joined(why, ' Finish the task yourself.') })],
      ]),
    );
    next.push({ when: apply('all', asked, variable(WARNED)), to: stop }, { when: asked, to: warn });
  } else if (below) {
    const shown = mapping({ agent: asked, message: variable(call, ['arguments', 'message']) });
    next.push({ when: asked, to: add({ id: 'ask', step, shown, ...converse(below) }, { onError: onError(null) }) });
  }

  if (workflows.size > 0) {
    // A child's failure has the child's own code, even where one of its calls may have had its effect.
    const message = variable(error, ['message']);
    const doubt = add({
      kind: 'end',
      id: 'in_doubt',
      outcome: { kind: 'failure', code: 'unknown_outcome', message, isUncertain: true },
    });
    const failed = add(assign('failed', []), { next: [{ when: variable(error, ['outcome']), to: doubt }] });
    for (const [workflow, { line, column }] of workflows) {
      const child: Block = {
        kind: 'call',
        id: `run_${workflow}`,
        step,
        position: { line, column },
        target: { kind: 'workflow', workflow },
        arguments: variable(call, ['arguments']),
        editsTo: edited,
        byModel: true,
        options,
      };
      const when = apply('equals', variable(call, ['route']), literal(WORKFLOW_PREFIX + workflow));
      next.push({ when, to: add(child, { onError: onError(failed) }) });
    }
  }
  return { nodes, next, locals: typeof below === 'object' && below.below === 'too_deep' ? [WARNED] : [] };
}
