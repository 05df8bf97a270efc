import { z } from 'zod';
import { apply, isLiteral, joined, literal, mapping, variable } from '../../../expressions/build.ts';
import type { Block, CallBlock, FlowNode, SetBlock, Transition } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { anyValue, word } from '../../../shape/fields.ts';
import { compileCallOptions } from '../../call-options.ts';
import { reconcileField, traceProbeReads } from '../../reconcile.ts';
import { HANDOFF_TO } from '../agents/conversation.ts';
import { AGENTS, TRANSFERRED_BY } from '../agents/roster.ts';
import { callOnThread, compileThread } from '../agents/thread.ts';
import { HIDDEN } from '../references.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';
import { conversation, conversationFields } from './agent.ts';

const CURRENT_AGENT = '_current_agent';
const HANDOFF_CONTEXT = '_handoff_context';
const TARGET = `${HIDDEN}target`;

const handoffSchema = z.strictObject({
  ...baseFields('handoff'),
  to: word.optional().describe('One of "agents", or of a2a_agents in belay.yaml. Default $_handoff_to.'),
  target_agent: word.optional().describe('An older spelling of "to".'),
  from: word.optional().describe('Default: the agent that asked for the transfer, else $_current_agent.'),
  reason: z.string().optional(),
  context: anyValue.optional().describe('What the agent needs to know.'),
  skill: word.optional().describe('For an A2A agent: the skill that takes the context as its input.'),
  reconcile: reconcileField,
  ...conversationFields,
});

export const handoff = stepType(handoffSchema, (written, step) => {
  const key = written.to === undefined ? 'target_agent' : 'to';
  if (written.to !== undefined && written.target_agent !== undefined) {
    const message = '"target_agent" is another spelling of "to", and this step has both.';
    step.error(['target_agent'], { code: 'bad_value', message, hint: 'Keep "to".' }, 'key');
  }
  const to = written[key];
  const wanted = to === undefined ? step.variables.field(HANDOFF_TO, [], true) : step.variables.value(to, [key]);
  const id = isLiteral(wanted) && typeof wanted.value === 'string' ? wanted.value : null;
  const isOwn = id !== null && step.roster.has(id);
  if (id !== null && !isOwn) step.roster.namesPeer(id, step.locate([key]));
  if (isOwn && written.skill !== undefined) {
    const message = '"skill" does nothing, because this is one of the workflow\'s own agents.';
    step.warn(['skill'], { code: 'no_effect', message, hint: 'Remove it.' }, 'key');
  }
  if (isOwn && written.reconcile !== undefined)
    step.idleSafeguard(
      ['reconcile'],
      '"reconcile" does nothing, because this is one of the workflow\'s own agents.',
      'Put it under the tool in belay.yaml.',
    );
  const last = apply('choose', variable(HANDOFF_TO), variable(TRANSFERRED_BY), variable(CURRENT_AGENT));
  const record = mapping({
    from: written.from === undefined ? last : step.variables.text(written.from, ['from']),
    to: variable(TARGET, ['id']),
    reason: written.reason === undefined ? literal(null) : step.variables.text(written.reason, ['reason']),
    context: step.variables.value(written.context ?? null, ['context']),
    timestamp: { kind: 'now' },
  });
  const assignments = [
    [HANDOFF_CONTEXT, record],
    [CURRENT_AGENT, variable(TARGET, ['id'])],
    [HANDOFF_TO, literal(null)],
  ] as const;
  // Clearing _handoff_to does not count as setting it.
  for (const name of [HANDOFF_CONTEXT, CURRENT_AGENT]) step.variables.set(name, []);
  const takeOver: SetBlock = { kind: 'set', id: 'take_over', assignments, result: variable(HANDOFF_CONTEXT) };
  const nodes: FlowNode[] = [];
  const next: Transition[] = [];
  const branch = (block: Block, when?: Expression) =>
    next.push({ ...(when && { when }), to: nodes.push({ block, next: [] }) });
  const thread = compileThread(step, written.thread);
  if (thread && isOwn && step.header.output === undefined) {
    const message = '"thread" does nothing, because without "output" the agent does not answer in this step.';
    step.warn(['thread'], { code: 'no_effect', message, hint: 'Add "output", or remove it.' }, 'key');
  }
  if (!isOwn) {
    const call = send(step, written);
    // The answer is checked before it joins the thread, since a step that fails must leave no trace there.
    const { outputSchema } = step.header;
    const onThread = thread && {
      ...callOnThread(call, variable(TARGET, ['id']), thread),
      ...(outputSchema && { outputSchema }),
    };
    branch(onThread ?? call, variable(TARGET, ['is_peer']));
  }
  if (step.header.output !== undefined && (isOwn || id === null)) {
    branch({
      id: 'answer',
      ...conversation(step, written, { id, definition: variable(TARGET) }, briefing(), false, thread),
    });
  }
  return {
    block: {
      kind: 'flow',
      ...step.header,
      locals: [[TARGET, findTarget(wanted)]],
      nodes: [{ block: takeOver, next }, ...nodes],
    },
  };
});

/** Any name that is not one of the workflow's own agents is an A2A agent's. */
function findTarget(wanted: Expression): Expression {
  const own = apply('field', variable(AGENTS), wanted);
  const peer = mapping({ id: joined(wanted), is_peer: literal(true) });
  const nobody = apply('fail', literal('unknown_agent'), literal('No agent is named: the reference is null.'));
  return apply('choose', own, own, wanted, peer, nobody);
}

function send(step: StepContext, written: z.output<typeof handoffSchema>): CallBlock {
  const choice = mapping({
    kind: literal('handoff'),
    agent: variable(TARGET, ['id']),
    requires_approval: literal(false),
  });
  const skill = written.skill === undefined ? literal(null) : step.variables.text(written.skill, ['skill']);
  const call: CallBlock = {
    kind: 'call',
    id: 'send',
    step: step.header.step,
    target: { kind: 'chosen', choice },
    arguments: mapping({
      skill,
      input: variable(HANDOFF_CONTEXT, ['context']),
      from: variable(HANDOFF_CONTEXT, ['from']),
    }),
    options: { ...compileCallOptions(written), ...step.reconcile(written.reconcile, 'agent') },
  };
  traceProbeReads(step.checking, call, step.pathOf([]));
  return call;
}

function briefing(): Expression {
  const part = (before: string, field: string) => {
    const value = variable(HANDOFF_CONTEXT, [field]);
    return apply('choose', apply('is_empty', value), literal(''), joined(before, value));
  };
  return joined(
    'This conversation is handed over to you',
    part(' by the agent ', 'from'),
    '. Answer it.',
    part('\n\nReason: ', 'reason'),
    part('\n\nContext: ', 'context'),
  );
}
