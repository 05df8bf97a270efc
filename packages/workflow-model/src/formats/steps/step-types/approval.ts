import { z } from 'zod';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, joined, literal, lookUp, variable } from '../../../expressions/build.ts';
import type { WaitItem } from '../../../plan/blocks.ts';
import { anyValue, listOf, word } from '../../../shape/fields.ts';
import { approvalSchema, rulesOfGates } from '../../approval.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';
import { compileTimeout, timeoutFields } from './timeouts.ts';

const schema = z.strictObject({
  ...baseFields('approval'),
  prompt: word.describe('The question.'),
  context: anyValue.optional().describe('Shown with the question.'),
  approvers: listOf(word).optional().describe('The names or roles of the keys that may answer.'),
  ...approvalSchema.pick({ count: true, exclude_requester: true, remind: true }).shape,
  on_reject: word.optional().describe('Where a refusal goes. Without it, that is a failure.'),
  ...timeoutFields,
  ...flowFields,
});

export const approval = stepType(schema, (written, step) => {
  const { prompt, context, approvers, on_reject, count, exclude_requester, remind } = written;
  if (approvers?.length === 0) {
    const message = '"approvers" is empty, so any key that may approve can answer.';
    step.warn(['approvers'], { code: 'no_effect', message, hint: 'List names or roles, or remove it.' });
  }
  const item: WaitItem = {
    kind: 'approval',
    prompt: step.variables.text(prompt, ['prompt']),
    ...(context !== undefined && { data: step.variables.value(context, ['context']) }),
    ...(approvers?.length ? { approvers: step.variables.value(approvers, ['approvers']) } : {}),
    ...((count ?? exclude_requester ?? remind) !== undefined && rulesOfGates({ count, exclude_requester, remind })),
  };
  const { timing, onError } = compileTimeout(step, written);
  const block = { kind: 'wait', ...step.header, item, ...timing } as const;
  const approved = { when: lookUp({ kind: 'result' }, ['approved']), to: step.onward() };
  if (on_reject !== undefined) return { block, onError, next: [approved, { to: step.jump(on_reject, ['on_reject']) }] };
  const output = block.output ?? step.flow.hiddenVariable('answer');
  return { block: { ...block, output }, onError, next: [approved, { to: addRejection(step, output) }] };
});

function addRejection(step: StepContext, answer: string): number {
  const { id: name, position } = step.header;
  const part = (field: string, before: string, otherwise: string) => {
    const value = variable(answer, [field]);
    return apply('choose', apply('is_empty', value), literal(otherwise), joined(before, value));
  };
  const message = joined(`${quote(name)} was rejected`, part('by', ' by ', ''), part('comment', ': ', '.'));
  return step.flow.addHelper((id) => ({
    block: { kind: 'end', id, position, outcome: { kind: 'failure', code: 'rejected', message, step: name } },
    next: [],
    ...(step.onError.length > 0 && { onError: step.onError }),
  }));
}
