import type { Json, JsonObject } from '@belay/workflow-model';
import { counted } from '../ui/counted.ts';

type Bound = readonly [keyword: string, holds: (size: number, limit: number) => boolean, wanted: string];

const OF_NUMBERS: readonly Bound[] = [
  ['minimum', (size, limit) => size >= limit, 'at least'],
  ['exclusiveMinimum', (size, limit) => size > limit, 'more than'],
  ['maximum', (size, limit) => size <= limit, 'at most'],
  ['exclusiveMaximum', (size, limit) => size < limit, 'less than'],
];
const OF_TEXTS: readonly Bound[] = [
  ['minLength', (size, limit) => size >= limit, 'at least'],
  ['maxLength', (size, limit) => size <= limit, 'at most'],
];

/**
 * What to enter in place of a number or a text that is outside its schema's bounds. The rest of a schema is the
 * server's to check: a second validator would differ from it on patterns and formats, and hold back what it accepts.
 */
export function boundsFault(schema: JsonObject, value: Json | undefined): string | undefined {
  const broken = (bounds: readonly Bound[], size: number, say: (limit: number) => string) =>
    bounds.flatMap(([keyword, holds, wanted]) => {
      const limit = schema[keyword];
      return typeof limit === 'number' && !holds(size, limit) ? [`Enter ${wanted} ${say(limit)}.`] : [];
    })[0];
  if (typeof value === 'string')
    return broken(OF_TEXTS, Array.from(value).length, (limit) => counted(limit, 'character'));
  if (typeof value !== 'number') return undefined;
  if (schema.type === 'integer' && !Number.isInteger(value)) return 'Enter a whole number.';
  return broken(OF_NUMBERS, value, String);
}
