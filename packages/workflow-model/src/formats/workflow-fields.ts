import { z } from 'zod';
import { headerFields, word } from '../shape/fields.ts';
import { workflowIdSchema } from './identifiers.ts';
import { inputsSchema } from './inputs.ts';
import { runKeyFields } from './run-keys.ts';
import { triggersSchema } from './triggers.ts';

/** The top-level keys that every format has. */
export const workflowFields = {
  ...headerFields,
  id: workflowIdSchema.optional().describe('Default: a slug of the name.'),
  name: word,
  description: z.string().optional(),
  version: z.string().optional().describe("The author's own label."),
  inputs: inputsSchema.optional(),
  triggers: triggersSchema.optional(),
  ...runKeyFields,
};
