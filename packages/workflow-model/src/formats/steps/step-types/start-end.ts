import { z } from 'zod';
import { literal } from '../../../expressions/build.ts';
import { anyValue } from '../../../shape/fields.ts';
import { ALL_VARIABLES } from '../references.ts';
import { baseFields, nextField } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

export const start = stepType(z.strictObject({ ...baseFields('start'), ...nextField }), (_, step) => ({
  block: { kind: 'set', ...step.header, assignments: [], result: literal(null) },
}));

const endSchema = z.strictObject({
  ...baseFields('end'),
  result: anyValue.optional().describe("The run's output. Default: all variables."),
});

export const end = stepType(endSchema, ({ result = null }, step) => {
  const value = result === null ? ALL_VARIABLES : step.variables.value(result, ['result']);
  return { block: { kind: 'end', ...step.header, outcome: { kind: 'value', value } }, next: [] };
});
