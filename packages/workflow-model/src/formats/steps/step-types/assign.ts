import { z } from 'zod';
import { anyMapping } from '../../../shape/fields.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const schema = z.strictObject({
  ...baseFields('assign'),
  set: anyMapping.describe('Variables and their values, in order. Later ones see earlier ones.'),
  ...flowFields,
});

export const assign = stepType(schema, ({ set }, step) => {
  const assignments = Object.entries(set).map(([name, written]) => {
    const value = step.variables.value(written, ['set', name]);
    step.variables.set(name, ['set', name]);
    return [name, value] as const;
  });
  return { block: { kind: 'set', ...step.header, assignments } };
});
