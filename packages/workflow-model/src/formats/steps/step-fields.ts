import { z } from 'zod';
import type { Block, ErrorHandler, Transition } from '../../plan/blocks.ts';
import { anyMapping, anyValue, word } from '../../shape/fields.ts';
import { stepIdSchema } from '../identifiers.ts';

/** Accepts anything here. outline.ts reads these lists, and each step in them is checked separately. */
export const nestedSteps = anyValue.meta({ type: 'array', minItems: 1, items: { $ref: '#/definitions/step' } });

const outputSchema = z.union([word, z.strictObject({ key: word, schema: anyMapping.optional() })], {
  error: 'must be the name of a variable, or a mapping with "key" and "schema"',
});

export const nextField = { next: word.optional().describe('The step that follows.') };
export const errorField = { on_error: word.optional().describe('Where a failure goes, with $_last_error set.') };

/** The fields of a step that gives a result and goes on. */
export const flowFields = {
  output: outputSchema.optional().describe('The variable for the result, or {key, schema}.'),
  ...nextField,
  ...errorField,
};

export type FlowFields = z.output<z.ZodObject<typeof flowFields>>;

/** The fields that every step has. */
export function baseFields(type: string) {
  return {
    id: stepIdSchema.describe('Names the step in jumps and in the history.'),
    type: z.enum([type]),
    name: z.string().optional(),
    description: z.string().optional(),
  };
}

export interface Lowered {
  /** The step's block. Build it from `step.header`, so that the history shows it as this step. */
  readonly block: Block;
  /** Default: to `step.onward()`. */
  readonly next?: readonly Transition[];
  /** Tried before the step's `on_error`. */
  readonly onError?: readonly ErrorHandler[];
}
