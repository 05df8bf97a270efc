import { z } from 'zod';
import { apply, isLiteral, joined, literal, mapping, variable } from '../../../expressions/build.ts';
import type { Expression } from '../../../plan/expression.ts';
import type { FlowBlock, SetBlock } from '../../../plan/plan.ts';
import { anyValue } from '../../../shape/fields.ts';
import { callOptionsSchema, compileCallOptions } from '../../call-options.ts';
import { converse, HANDOFF_TO } from '../agents/conversation.ts';
import { AGENTS, TRANSFERRED_BY } from '../agents/roster.ts';
import { HIDDEN } from '../references.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields, word } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const CURRENT_AGENT = '_current_agent';
const HANDOFF_CONTEXT = '_handoff_context';
const TARGET = `${HIDDEN}target`;

const conversationFields = {
  stream: z.boolean().optional().describe('Whether listeners get the text as it is written. Default true.'),
  ...callOptionsSchema.shape,
  ...flowFields,
};

const agentSchema = z.strictObject({
  ...baseFields('agent'),
  agent_id: word.describe('One of "agents", or a reference to its id.'),
  prompt: z.string().min(1).describe("The user's message."),
  ...conversationFields,
});

export const agent = stepType(agentSchema, (written, step) => {
  const { id, definition } = findAgent(step, step.variables.value(written.agent_id, ['agent_id']), 'agent_id');
  const prompt = step.variables.text(written.prompt, ['prompt']);
  const mayTransfer = step.roster.mayTransfer(id);
  step.roster.speaks(id);
  if (mayTransfer) step.variables.set(HANDOFF_TO, ['agent_id']);
  // Each turn checks its own answer, and one that transfers has none to check.
  const { outputSchema: _schema, ...header } = step.header;
  return { block: { ...header, ...conversation(step, written, definition, prompt, mayTransfer) } };
});

const handoffSchema = z.strictObject({
  ...baseFields('handoff'),
  to: word.optional().describe('The agent that takes over. Default $_handoff_to.'),
  target_agent: word.optional().describe('An older spelling of "to".'),
  from: word.optional().describe('Default: the agent that asked for the transfer, else $_current_agent.'),
  reason: z.string().optional(),
  context: anyValue.optional().describe('What the agent needs to know.'),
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
  const { id, definition } = findAgent(step, wanted, key);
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
  const block: FlowBlock = {
    kind: 'flow',
    ...step.header,
    locals: [[TARGET, definition]],
    nodes: [{ block: takeOver, next: [] }],
  };
  if (step.header.output === undefined) return { block };
  step.roster.speaks(id);
  const answer = { id: 'answer', ...conversation(step, written, variable(TARGET), briefing(), false) };
  return {
    block: {
      ...block,
      nodes: [
        { block: takeOver, next: [{ to: 1 }] },
        { block: answer, next: [] },
      ],
    },
  };
});

function conversation(
  step: StepContext,
  written: z.output<z.ZodObject<typeof conversationFields>>,
  definition: Expression,
  prompt: Expression,
  mayTransfer: boolean,
) {
  const { id, outputSchema: schema } = step.header;
  const options = compileCallOptions(written);
  return converse({
    step: id,
    agent: definition,
    prompt,
    schema,
    stream: written.stream ?? true,
    mayTransfer,
    options,
  });
}

/** `id` is null for an agent that is known only when the step runs. */
function findAgent(step: StepContext, wanted: Expression, key: string): { id: string | null; definition: Expression } {
  if (isLiteral(wanted) && typeof wanted.value === 'string') {
    if (!step.roster.has(wanted.value)) step.error([key], step.roster.explainUnknown(wanted.value));
    return { id: wanted.value, definition: variable(AGENTS, [wanted.value]) };
  }
  const found = apply('field', variable(AGENTS), wanted);
  const why = apply(
    'choose',
    wanted,
    joined('There is no agent "', wanted, '".'),
    literal('No agent is named: the reference is null.'),
  );
  return { id: null, definition: apply('choose', found, found, apply('fail', literal('unknown_agent'), why)) };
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
