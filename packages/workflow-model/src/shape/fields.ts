import { z } from 'zod';
import { parseDuration } from '../values/duration.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../values/json.ts';

/** A number, or text with a unit, that `parse` turns into a number. `rule` completes a sentence about the key. */
export function quantity(parse: (written: number | string) => number | undefined, rule: string) {
  return z.union([z.number(), z.string()], { error: rule }).transform((written, context) => {
    const amount = parse(written);
    if (amount === undefined) context.addIssue({ code: 'custom', message: rule });
    return amount ?? z.NEVER;
  });
}

export const word = z.string().trim().min(1);

/**
 * A placeholder in a schema for a part that is checked separately, so that an error in it does not hide errors in the
 * other parts.
 */
export const later = z.unknown().optional();

/** Gives milliseconds. */
export const duration = quantity(parseDuration, 'must be a duration: seconds, or text such as "5 seconds" or "1h"');

export const positiveDuration = duration.refine((ms) => ms > 0, 'must be longer than zero');

/** The user's own data, passed on untouched: zod's records would copy it and drop a `__proto__` key. */
export const anyValue = z.custom<Json>();

export const anyMapping = z
  .custom<JsonObject>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
    'must be a mapping of names to values',
  )
  .meta({ type: 'object' });

/** zod makes an issue for every bad entry before any is seen, so their number is bounded first. */
const MOST_ENTRIES = 10_000;
const TOO_MANY = `must have at most ${MOST_ENTRIES} entries`;

/** A mapping whose keys the user chooses. It refuses the key `__proto__`, which zod would silently drop. */
export function named<T extends z.ZodType>(entry: T) {
  return z.preprocess(
    (value: Json, context) => {
      const names = isJsonObject(value) ? Object.keys(value) : [];
      if (names.length > MOST_ENTRIES) context.addIssue({ code: 'custom', message: TOO_MANY });
      else if (names.includes('__proto__')) {
        context.addIssue({ code: 'custom', path: ['__proto__'], message: 'cannot be used as a name' });
      }
      return value;
    },
    z.record(z.string(), entry),
  );
}

export function listOf<T extends z.ZodType>(item: T) {
  return z.preprocess((value: Json, context) => {
    if (isJsonList(value) && value.length > MOST_ENTRIES) context.addIssue({ code: 'custom', message: TOO_MANY });
    return value;
  }, z.array(item));
}

/** Allowed at the top of every kind of document. */
export const headerFields = {
  $schema: z.string().optional().describe('The JSON Schema that an editor checks this file against.'),
  schema_version: z
    .int()
    .refine((version) => version === 1, 'must be 1, the only one that this version of Belay reads')
    .optional(),
};

/** The clean form of a document, for editors. */
export function toJsonSchema(schema: z.ZodType, title: string): JsonObject {
  const generated: JsonObject = JSON.parse(
    JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' })),
  );
  return { title, ...generated };
}
