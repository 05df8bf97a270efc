import type { z } from 'zod';
import { isJsonList, isJsonObject, type Json } from '../values/json.ts';

const BOOLEANS = new Map([
  ...['true', 'yes', 'y', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', 'off', '0'].map((word) => [word, false] as const),
]);

/**
 * Converts a value that a schema refused, if its meaning is clear: `yes` to true, "5" to 5, one item to a list.
 * Undefined otherwise.
 */
export function coerce(issue: z.core.$ZodIssue, value: Json, spelling: string | undefined): Json | undefined {
  if (issue.code === 'invalid_value') {
    if (typeof value !== 'string') return undefined;
    const word = value.trim().toLowerCase();
    return issue.values.find((known): known is string => typeof known === 'string' && known.toLowerCase() === word);
  }
  if (issue.code !== 'invalid_type') return undefined;
  if (value === null) return issue.expected === 'object' ? {} : undefined;
  if (issue.expected === 'array') return isJsonList(value) || value === '' ? undefined : [value];
  if (typeof value === 'object') return undefined;
  if (issue.expected === 'string') return spelling ?? String(value);
  if (issue.expected === 'boolean') return BOOLEANS.get(String(value).trim().toLowerCase());
  const isNumericText = typeof value === 'string' && /^-?\d{1,15}(\.\d{1,15})?$/.test(value.trim());
  return issue.expected === 'number' && isNumericText ? Number(value) : undefined;
}

/** For a list whose items are checked one at a time: an empty key holds none, and one value is a list of one. */
export function asList(value: Json | undefined): readonly Json[] {
  if (value === undefined || value === null || value === '') return [];
  if (isJsonObject(value) && Object.keys(value).length === 0) return [];
  return isJsonList(value) ? value : [value];
}
