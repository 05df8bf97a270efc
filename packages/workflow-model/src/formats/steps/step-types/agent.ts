import { z } from 'zod';
import { apply, isLiteral, joined, literal, variable } from '../../../expressions/build.ts';
import type { Expression } from '../../../plan/expression.ts';
import { word } from '../../../shape/fields.ts';
import { callOptionsSchema, compileCallOptions } from '../../call-options.ts';
import { converse, HANDOFF_TO } from '../agents/conversation.ts';
import { withInputFiles } from '../agents/input-files.ts';
import { AGENTS } from '../agents/roster.ts';
import { compileThread, threadField } from '../agents/thread.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

export const conversationFields = {
  thread: threadField,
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
  const { id, definition } = findAgent(step, step.variables.value(written.agent_id, ['agent_id']));
  const prompt = withInputFiles(written.prompt, step.variables.text(written.prompt, ['prompt']));
  const mayTransfer = step.roster.mayTransfer(id);
  if (mayTransfer) step.variables.set(HANDOFF_TO, ['agent_id']);
  // The output schema is left off the step, because each turn checks its own answer, and a turn that transfers has
  // none.
  const { outputSchema: _schema, ...header } = step.header;
  return { block: { ...header, ...conversation(step, written, { id, definition }, prompt, mayTransfer) } };
});

export function conversation(
  step: StepContext,
  written: z.output<z.ZodObject<typeof conversationFields>>,
  speaker: { readonly id: string | null; readonly definition: Expression },
  prompt: Expression,
  mayTransfer: boolean,
  thread = compileThread(step, written.thread),
) {
  const { id, outputSchema: schema } = step.header;
  const options = compileCallOptions(written);
  return converse({
    thread,
    step: id,
    agent: speaker.definition,
    team: step.roster.speaks(speaker.id, step.locate([])),
    prompt,
    schema,
    stream: written.stream ?? true,
    mayTransfer,
    options,
  });
}

/** `id` is null for an agent that is known only when the step runs. */
function findAgent(step: StepContext, wanted: Expression): { id: string | null; definition: Expression } {
  if (isLiteral(wanted) && typeof wanted.value === 'string') {
    if (!step.roster.has(wanted.value)) step.error(['agent_id'], step.roster.explainUnknown(wanted.value));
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
