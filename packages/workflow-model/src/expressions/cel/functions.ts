import { canonicalJson } from '../../values/json.ts';
import { isNumeric, readNumber } from '../../values/numbers.ts';
import { type Arguments, type Definition, define } from './arguments.ts';
import {
  calculate,
  compareExact,
  decimalText,
  divide,
  type Exact,
  fractionOf,
  type Rounding,
  reduced,
  rounded,
} from './arithmetic.ts';
import { Fault } from './meter.ts';
import { compare } from './operators.ts';
import { charactersOf, slice, TEXT_FUNCTIONS } from './text-functions.ts';
import {
  DAY,
  Duration,
  HOUR,
  MILLISECOND,
  MINUTE,
  readDuration,
  readTimestamp,
  SECOND,
  Timestamp,
  wallClock,
} from './time.ts';
import { isExact, isFields, isList, keysOf, Optional, objectOf, textOf, toJson, typeOf, type Value } from './values.ts';

// Stored plans call these by name, so none is ever removed or given another meaning.

function rounding(how: Rounding, description: string): Definition {
  return define(`${how}(number, digits?)`, description, (given) =>
    rounded(how, given.number(0), given.whole(1, 0), given.meter),
  );
}

function extreme(given: Arguments, sign: 1 | -1): Value {
  const items = given.has(1) ? given.values : given.list(0);
  const [first] = items;
  if (first === undefined) throw new Fault('an empty list has no least or greatest item');
  // The first item is compared with itself, so that a lone null fails as it would among others.
  return items.reduce((best, item) => (sign * compare(item, best, given.meter) > 0 ? item : best), first);
}

function toNumber(given: Arguments): Exact {
  const value = given.any(0);
  if (value instanceof Timestamp || value instanceof Duration) return reduced(value.nanos, SECOND, given.meter);
  if (typeof value !== 'string') return given.number(0);
  if (!isNumeric(given.text(0))) throw new Fault('it cannot convert text that does not spell a number');
  const { top, bottom } = fractionOf(readNumber(value.trim()), given.meter);
  return reduced(top, bottom, given.meter);
}

function toWhole(given: Arguments): Exact {
  const number = toNumber(given);
  const whole = rounded('truncate', number, 0, given.meter);
  if (typeof given.any(0) === 'string' && compareExact(number, whole, given.meter) !== 0) {
    throw new Fault('int() got text that spells a fraction. Use double()');
  }
  return whole;
}

function toFixed(given: Arguments): string {
  const digits = given.whole(1, 0);
  if (digits < 0) throw new Fault('fixed() needs 0 digits or more');
  const { top, bottom } = fractionOf(rounded('round', given.number(0), digits, given.meter), given.meter);
  const [whole = '', places = ''] = decimalText((top * 10n ** BigInt(digits)) / bottom, digits).split('.');
  return digits === 0 ? whole : `${whole}.${places.padEnd(digits, '0')}`;
}

const NUMBERS: readonly Definition[] = [
  rounding('round', 'Rounded, with a half going away from zero.'),
  rounding('floor', 'Rounded down.'),
  rounding('ceil', 'Rounded up.'),
  define('fixed(number, digits)', 'Rounded, as text with exactly that many digits after the point.', toFixed),
  define('abs(number)', 'Without its sign.', (given) =>
    calculate('*', given.number(0), compareExact(given.number(0), 0, given.meter), given.meter),
  ),
  define('min(list, ...)', 'The least of a list, or of several values.', (given) => extreme(given, -1)),
  define('max(list, ...)', 'The greatest of a list, or of several values.', (given) => extreme(given, 1)),
  define('sum(list)', 'The exact total of a list of numbers.', (given) =>
    given.list(0).reduce<Exact>((total, item) => calculate('+', total, given.needNumber(item), given.meter), 0),
  ),
  define('double(value)', 'The number that text spells, or the seconds of a time.', toNumber),
  define('int(value)', 'As double(), without the fraction.', toWhole),
  define('uint(value)', 'As int(), but never negative.', (given) => {
    if (compareExact(toNumber(given), 0, given.meter) < 0) throw new Fault('uint() got a negative number');
    return toWhole(given);
  }),
];

function sizeOf(given: Arguments): number {
  const value = given.any(0);
  if (typeof value === 'string') return charactersOf(value, given.meter).length;
  if (isList(value) || value instanceof Uint8Array) return value.length;
  if (isFields(value)) return keysOf(value, given.meter).length;
  throw given.refuse('text, a list or an object', value);
}

function endOf(given: Arguments, index: 0 | -1): Value {
  const item = given.list(0).at(index);
  if (item === undefined) throw new Fault('an empty list has no first or last item');
  return item;
}

/** A merge sort, since the comparisons are counted as work, and their number must not depend on the JavaScript engine. */
export function sortBy<Item>(items: readonly Item[], order: (a: Item, b: Item) => number): readonly Item[] {
  if (items.length < 2) return items;
  const half = items.length >>> 1;
  const [left, right] = [sortBy(items.slice(0, half), order), sortBy(items.slice(half), order)];
  const merged: Item[] = [];
  let taken = 0;
  for (const item of left) {
    for (let next = right[taken]; next !== undefined && order(next, item) < 0; next = right[++taken]) merged.push(next);
    merged.push(item);
  }
  return merged.concat(right.slice(taken));
}

function distinct(given: Arguments): Value {
  const seen = new Set<string>();
  return given.list(0).filter((item) => {
    const key = canonicalJson(toJson(item, given.bounds));
    given.meter.spend(10 + key.length);
    return !seen.has(key) && seen.add(key);
  });
}

function entriesOf(given: Arguments, index: number): [string, Value][] {
  const fields = given.fields(index);
  return keysOf(fields, given.meter).map((key) => [key, fields[key] ?? null]);
}

const COLLECTIONS: readonly Definition[] = [
  define('size(value)', 'The number of characters, items or fields.', sizeOf),
  define('list.first()', 'The first item.', (given) => endOf(given, 0)),
  define('list.last()', 'The last item.', (given) => endOf(given, -1)),
  define('list.slice(start, end?)', 'The items from start up to end.', (given) => slice(given.list(0), given)),
  define('list.reverse()', 'In the opposite order.', (given) => given.list(0).toReversed()),
  define('list.sort()', 'In rising order.', (given) =>
    sortBy(given.list(0), (a, b) => {
      given.meter.spend(2);
      return compare(a, b, given.meter);
    }),
  ),
  define('list.distinct()', 'Without repeated items.', distinct),
  define('list.flatten()', 'With the items of its lists in their place.', (given) => {
    for (const item of given.list(0)) given.meter.spend(isList(item) ? item.length : 1);
    return given.list(0).flatMap((item) => item);
  }),
  define('range(count)', 'The list of whole numbers from 0 up to count.', (given) => {
    const length = Math.max(given.whole(0), 0);
    given.meter.spend(length);
    return Array.from({ length }, (_, index) => index);
  }),
  define('object.keys()', 'The names of its fields.', (given) => keysOf(given.fields(0), given.meter)),
  define('object.values()', 'The values of its fields.', (given) => entriesOf(given, 0).map(([, value]) => value)),
  define('object.merge(other)', "The fields of both. The other's win.", (given) =>
    objectOf([...entriesOf(given, 0), ...entriesOf(given, 1)], given.meter),
  ),
];

function nanosOf(given: Arguments): bigint {
  const { top, bottom } = fractionOf(given.number(0), given.meter);
  return divide('round', top * SECOND, bottom);
}

function toTimestamp(given: Arguments): Timestamp {
  const value = given.any(0);
  if (value instanceof Timestamp) return value;
  given.meter.spend(30);
  if (isExact(value)) return new Timestamp(nanosOf(given));
  const time = readTimestamp(given.text(0));
  if (time) return time;
  throw new Fault('a timestamp must be a date, or a time with its zone, such as "2030-01-31T09:00:00Z"');
}

function toDuration(given: Arguments): Duration {
  const value = given.any(0);
  if (value instanceof Duration) return value;
  given.meter.spend(40);
  const length = isExact(value) ? new Duration(nanosOf(given)) : readDuration(given.text(0));
  if (length) return length;
  throw new Fault('a duration must be seconds, or text such as "1h30m", "30 days" or "PT90M"');
}

function clockOf(given: Arguments): Date {
  return wallClock(toTimestamp(given), given.has(1) ? given.text(1) : 'UTC', given.meter);
}

/** With a `unit`, the function also gives a duration's length in whole such units. */
function part(name: string, description: string, read: (clock: Date) => Value, unit?: bigint): Definition {
  return define(`time.${name}(zone?)`, description, (given) => {
    const value = given.any(0);
    return unit && value instanceof Duration ? Number(value.nanos / unit) : read(clockOf(given));
  });
}

function dayOfYear(clock: Date): number {
  return Math.round((clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / 86_400_000);
}

const TIMES: readonly Definition[] = [
  define('timestamp(value)', 'A time, from ISO 8601 text or seconds since 1970.', toTimestamp),
  define('duration(value)', 'A length of time, from seconds or text such as "1h30m" or "30d".', toDuration),
  part('date', 'The date, as in "2030-01-31".', (clock) => clock.toISOString().slice(0, -14)),
  part('getFullYear', 'The year.', (clock) => clock.getUTCFullYear()),
  part('getMonth', 'The month, from 0.', (clock) => clock.getUTCMonth()),
  part('getDate', 'The day of the month, from 1.', (clock) => clock.getUTCDate()),
  part('getDayOfMonth', 'The day of the month, from 0.', (clock) => clock.getUTCDate() - 1),
  part('getDayOfWeek', 'The day of the week, from 0 for Sunday.', (clock) => clock.getUTCDay()),
  part('getDayOfYear', 'The day of the year, from 0.', dayOfYear),
  part('getHours', "The hour, or a duration's whole hours.", (clock) => clock.getUTCHours(), HOUR),
  part('getMinutes', "The minute, or a duration's whole minutes.", (clock) => clock.getUTCMinutes(), MINUTE),
  part('getSeconds', "The second, or a duration's whole seconds.", (clock) => clock.getUTCSeconds(), SECOND),
  part(
    'getMilliseconds',
    "The millisecond, or a duration's whole milliseconds.",
    (clock) => clock.getUTCMilliseconds(),
    MILLISECOND,
  ),
  define('duration.getDays()', 'Its whole days, of 24 hours each.', (given) => Number(toDuration(given).nanos / DAY)),
];

function optionalOf(given: Arguments): Optional {
  const value = given.any(0);
  if (value instanceof Optional) return value;
  throw given.refuse('an optional value, such as order.?note', value);
}

const OTHERS: readonly Definition[] = [
  define('string(value)', 'As text. A list or an object gives its JSON.', (given) => {
    const value = given.any(0);
    if (value === null) throw given.refuse('a value', value);
    if (!(value instanceof Uint8Array)) return textOf(value, given.bounds);
    given.meter.spend(20 + (value.length >>> 2));
    try {
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(value);
    } catch {
      throw new Fault('string() got bytes that are not UTF-8');
    }
  }),
  define('bool(text)', 'True or false, from text that spells one.', (given) => {
    const value = given.any(0);
    if (typeof value === 'boolean') return value;
    if (/^(1|t|true|0|f|false)$/i.test(given.text(0))) return /^[1t]/i.test(given.text(0));
    throw new Fault('bool() got text that is neither "true" nor "false"');
  }),
  define('type(value)', 'The name of its type, as in type(x) == string.', (given) => typeOf(given.any(0))),
  define('dyn(value)', 'The value itself.', (given) => given.any(0)),
  define('optional.hasValue()', 'Whether a.?b found a value.', (given) => optionalOf(given).value !== undefined),
  define('optional.value()', 'The value that a.?b found.', (given) => {
    const { value } = optionalOf(given);
    if (value === undefined) throw new Fault('value() got an optional value that is empty');
    return value;
  }),
  define('optional.or(other)', 'The first of two optional values that has a value.', (given) =>
    given.any(optionalOf(given).value === undefined ? 1 : 0),
  ),
  define('optional.orValue(fallback)', 'The value that a.?b found, or else the fallback.', (given) => {
    const { value } = optionalOf(given);
    return value === undefined ? given.any(1) : value;
  }),
];

export const FUNCTIONS: ReadonlyMap<string, Definition> = new Map(
  [...NUMBERS, ...TEXT_FUNCTIONS, ...COLLECTIONS, ...TIMES, ...OTHERS].map((definition) => [
    nameOf(definition.signature),
    definition,
  ]),
);

/** These take a part that is evaluated later, or once for each item, so the parser treats them apart. */
export const MACROS: readonly Omit<Definition, 'run'>[] = [
  { signature: 'has(object.field)', description: 'Whether the field exists.' },
  {
    signature: 'list.map(x, value)',
    description: 'The value for each item. With map(x, test, value), for those that pass.',
  },
  { signature: 'list.filter(x, test)', description: 'The items that pass the test.' },
  { signature: 'list.all(x, test)', description: 'Whether every item passes.' },
  { signature: 'list.exists(x, test)', description: 'Whether some item passes.' },
  { signature: 'list.exists_one(x, test)', description: 'Whether exactly one item passes.' },
  { signature: 'list.sortBy(x, key)', description: 'The items in the rising order of their keys.' },
  { signature: 'cel.bind(x, value, result)', description: 'The result, in which x stands for the value.' },
];

export function nameOf(signature: string): string {
  return signature.slice(
    signature.indexOf('.') < signature.indexOf('(') ? signature.indexOf('.') + 1 : 0,
    signature.indexOf('('),
  );
}

/** How many arguments a signature takes, its receiver included. */
export function arityOf(signature: string): { least: number; most: number } {
  const listed = signature
    .slice(signature.indexOf('(') + 1, -1)
    .split(', ')
    .filter(Boolean);
  const all = /^\w+\./.test(signature) ? ['receiver', ...listed] : listed;
  const least = all.filter((name) => /\w$/.test(name)).length;
  return { least, most: all.includes('...') ? Number.POSITIVE_INFINITY : all.length };
}

export interface ExpressionFunction {
  readonly name: string;
  readonly signature: string;
  readonly description: string;
  /** Whether it is usually written after a dot. */
  readonly isMethod: boolean;
}

/** Every function and macro, for an editor's completion. */
export function listExpressionFunctions(): ExpressionFunction[] {
  return [...MACROS, ...FUNCTIONS.values()].map(({ signature, description }) => ({
    name: nameOf(signature),
    signature,
    description,
    isMethod: /^\w+\./.test(signature),
  }));
}
