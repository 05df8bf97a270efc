import { z } from 'zod';
import { quote } from '../../../diagnostics/wording.ts';
import { literal, variable } from '../../../expressions/build.ts';
import type { WaitItem } from '../../../plan/blocks.ts';
import { anyMapping, anyValue, word } from '../../../shape/fields.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';
import { compileTimeout, timeoutFields } from './timeouts.ts';

const RESPONSE = 'response';

const schema = z.strictObject({
  ...baseFields('halt'),
  reason: word.optional().describe('What the run is waiting for. The answer becomes $response.'),
  data: anyValue.optional().describe('Shown with the reason.'),
  schema: anyMapping.optional().describe('A JSON Schema that the answer must fit.'),
  resume_step: word.optional().describe('Where to go with the answer. Default: next.'),
  ...timeoutFields,
  ...flowFields,
});

export const halt = stepType(schema, (written, step) => {
  const { reason, data, resume_step, next } = written;
  const { id: name, output = RESPONSE, outputSchema } = step.header;
  // Without a schema of its own, the item uses the output's. A bad answer is then refused and can be corrected, where
  // otherwise it would fail the step.
  const answerSchema = step.usableSchema(written.schema, ['schema']) ?? outputSchema;
  const item: WaitItem = {
    kind: 'input',
    prompt: reason ? step.variables.text(reason, ['reason']) : literal(`${quote(name)} is waiting for an answer.`),
    ...(data !== undefined && { data: step.variables.value(data, ['data']) }),
    ...(answerSchema && { schema: answerSchema }),
  };
  const { timing, onError } = compileTimeout(step, written);
  step.variables.set(RESPONSE, [], { schema: answerSchema });
  if (resume_step !== undefined && next !== undefined) step.jump(next, ['next']);
  const resume = resume_step === undefined ? step.onward() : step.jump(resume_step, ['resume_step']);
  const block = { kind: 'wait', ...step.header, output, item, ...timing } as const;
  if (output === RESPONSE) return { block, onError, next: [{ to: resume }] };
  const copy = step.flow.addHelper((id) => ({
    block: { kind: 'set', id, output: RESPONSE, assignments: [], result: variable(output) },
    next: [{ to: resume }],
  }));
  return { block, onError, next: [{ to: copy }] };
});
