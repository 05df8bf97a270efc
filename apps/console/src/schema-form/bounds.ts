import {
  compareNumbers,
  isLongInteger,
  isLongNumber,
  isNumeric,
  type Json,
  type JsonObject,
} from '@belay/workflow-model';
import { counted } from '../ui/counted.ts';

/** `order` is negative for a size below the limit, and positive for one above it. */
type Bound = readonly [keyword: string, holds: (order: number) => boolean, wanted: string];

const OF_NUMBERS: readonly Bound[] = [
  ['minimum', (order) => order >= 0, 'at least'],
  ['exclusiveMinimum', (order) => order > 0, 'more than'],
  ['maximum', (order) => order <= 0, 'at most'],
  ['exclusiveMaximum', (order) => order < 0, 'less than'],
];
const OF_TEXTS: readonly Bound[] = [
  ['minLength', (order) => order >= 0, 'at least'],
  ['maxLength', (order) => order <= 0, 'at most'],
];

/**
 * What to enter in place of a number or a text that is outside its schema's bounds. The rest of a schema is the
 * server's to check: a second validator would differ from it on patterns and formats, and hold back what it accepts.
 */
export function boundsFault(schema: JsonObject, value: Json | undefined): string | undefined {
  const broken = (bounds: readonly Bound[], size: number | string, say: (limit: number | string) => string) =>
    bounds.flatMap(([keyword, holds, wanted]) => {
      const limit = schema[keyword];
      return isNumeric(limit) && !holds(compareNumbers(size, limit)) ? [`Enter ${wanted} ${say(limit)}.`] : [];
    })[0];
  const isLong = isLongNumber(value) && ![schema.type].flat().includes('string');
  if (typeof value === 'string' && !isLong)
    return broken(OF_TEXTS, Array.from(value).length, (limit) => counted(Number(limit), 'character'));
  if (!isNumeric(value)) return undefined;
  if (schema.type === 'integer' && !Number.isInteger(value) && !isLongInteger(value)) return 'Enter a whole number.';
  return broken(OF_NUMBERS, value, String);
}
