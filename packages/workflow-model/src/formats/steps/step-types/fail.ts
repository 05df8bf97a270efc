import { z } from 'zod';
import { quote } from '../../../diagnostics/wording.ts';
import { literal } from '../../../expressions/build.ts';
import { baseFields, errorField } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const schema = z.strictObject({
  ...baseFields('fail'),
  code: z
    .string()
    .regex(/^[\w.:-]{1,100}$/, 'must be a fixed name of up to 100 letters, digits and "_.:-", such as too_late')
    .optional()
    .describe('Names the failure, for programs and for $_last_error.class. Default failed.'),
  message: z.string().optional().describe('Says what went wrong. It may hold references.'),
  ...errorField,
});

export const fail = stepType(schema, ({ code = 'failed', message: written }, step) => {
  const message = written
    ? step.variables.text(written, ['message'])
    : literal(`The workflow failed at its step ${quote(step.header.id)}.`);
  return { block: { kind: 'end', ...step.header, outcome: { kind: 'failure', code, message } }, next: [] };
});
