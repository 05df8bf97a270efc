import { z } from 'zod';
import { kindOf, quote } from '../diagnostics/wording.ts';
import type { InputDeclaration, Plan } from '../plan/plan.ts';
import { type Checking, checkShape } from '../shape/check-shape.ts';
import { anyValue, named } from '../shape/fields.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject, ownField } from '../values/json.ts';
import { isLongInteger, isLongNumber } from '../values/numbers.ts';

type InputType = NonNullable<InputDeclaration['type']>;

const TYPES: Readonly<Record<InputType, { name: string; fits(value: Json): boolean }>> = {
  string: { name: 'text', fits: (value) => typeof value === 'string' },
  integer: { name: 'a whole number', fits: (value) => Number.isInteger(value) || isLongInteger(value) },
  number: { name: 'a number', fits: (value) => typeof value === 'number' || isLongNumber(value) },
  boolean: { name: 'true or false', fits: (value) => typeof value === 'boolean' },
  array: { name: 'a list', fits: isJsonList },
  object: { name: 'a mapping', fits: isJsonObject },
};

/**
 * A default is part of the document, so it is coerced like any other field (`yes` to true). A run's input is never
 * coerced.
 */
const DEFAULTS: Readonly<Record<InputType, z.ZodType<Json>>> = {
  string: z.string(),
  integer: z.int(),
  number: z.number(),
  boolean: z.boolean(),
  array: z.array(anyValue),
  object: anyValue.refine(isJsonObject, 'must be a mapping'),
};

export const inputsSchema = named(
  z.strictObject({
    type: z.enum(['string', 'integer', 'number', 'boolean', 'array', 'object']).optional(),
    required: z.boolean().optional().describe('Default true, unless there is a default.'),
    default: anyValue.optional(),
    description: z.string().optional(),
  }),
).describe('What a run takes as its input, by name.');

export function compileInputs(checking: Checking, written: z.output<typeof inputsSchema> = {}): InputDeclaration[] {
  return Object.entries(written).map(([name, { type, required = true, default: given, description }]) => {
    const isTyped = type !== undefined && given !== undefined && given !== null;
    const needsCheck = isTyped && !(isLongNumber(given) && TYPES[type].fits(given));
    const fallback = needsCheck ? checkShape(checking, DEFAULTS[type], given, ['inputs', name, 'default']) : given;
    return {
      name,
      ...(type !== undefined && { type }),
      required: required && given === undefined,
      ...(fallback !== undefined && { default: fallback }),
      ...(description !== undefined && { description }),
    };
  });
}

export type InputCheck = { ok: true; input: JsonObject } | { ok: false; problems: string[] };

/** Applies a plan's declared inputs. Undeclared ones pass through, and null counts as not given. */
export function checkInput(plan: Plan, input: Json | undefined): InputCheck {
  const given = input ?? {};
  if (!isJsonObject(given)) {
    return { ok: false, problems: [`The input must be a mapping of names to values, but is ${kindOf(given)}.`] };
  }
  const problems: string[] = [];
  const defaults: [string, Json][] = [];
  for (const { name, type, required, default: fallback } of plan.inputs) {
    const value = ownField(given, name) ?? null;
    if (value === null) {
      if (fallback !== undefined) defaults.push([name, fallback]);
      else if (required) problems.push(`The input ${quote(name)} is required${type ? ` (${TYPES[type].name})` : ''}.`);
    } else if (type !== undefined && !TYPES[type].fits(value)) {
      problems.push(`The input ${quote(name)} must be ${TYPES[type].name}, but is ${kindOf(value)}.`);
    }
  }
  if (problems.length > 0) return { ok: false, problems };
  return { ok: true, input: defaults.length === 0 ? given : { ...given, ...Object.fromEntries(defaults) } };
}
