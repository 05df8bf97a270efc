import { BelayError } from '../../belay-error.ts';
import { describeType, type Json } from '../../values/json.ts';
import { addNumbers, compareNumbers, isLongNumber, isNumeric, type Numeric } from '../../values/numbers.ts';
import { canOrderTimes, compareTimes, readTime, type Time } from '../../values/times.ts';
import { wrongType } from './arguments.ts';

export type SortKey = number | string | boolean;

/** Compares numbers and numeric text by value, two ISO 8601 times as times, and other texts by UTF-16 code unit. */
export function order(a: Json, b: Json): number {
  if (isNumeric(a) && isNumeric(b)) return compareNumbers(a, b);
  const [first, second] = [a, b].map((value) => describeType(isNumeric(value) ? 0 : value));
  if (typeof a !== 'string' || typeof b !== 'string' || first !== second) throw cannotCompare(first, second);
  const [x, y] = [readTime(a), readTime(b)];
  if (!x || !y) return compareAlike(a, b);
  needOneClock([x, y]);
  return compareTimes(x, y);
}

/** Compares two of the keys, by their indexes. Among texts, those that are times come first. */
export function sortOrder(keys: readonly SortKey[]): (a: number, b: number) => number {
  const hasLongNumber = keys.some(isLongNumber);
  if (hasLongNumber && keys.every(isNumeric)) return (a, b) => compareNumbers(keys[a] ?? 0, keys[b] ?? 0);
  needOneType(keys);
  const times = keys.map(readTime);
  needOneClock(times.filter((time) => time !== undefined));
  return (a, b) => {
    const [x, y] = [times[a], times[b]];
    if (x && y) return compareTimes(x, y);
    return Number(!x) - Number(!y) || compareAlike(keys[a] ?? 0, keys[b] ?? 0);
  };
}

/** Adds exactly. A total that a double cannot hold is given as a long number (see values/numbers.ts). */
export function sum(values: readonly Json[]): Numeric {
  const numbers = values.map((value) => {
    if (value !== null && !isNumeric(value)) throw wrongType('add up', 'numbers', value);
    return value ?? 0;
  });
  const total = addNumbers(numbers);
  if (total === undefined) throw new BelayError('limit_exceeded', 'The sum has too many digits to be kept exactly.');
  return total;
}

/** Texts go by their UTF-16 code units, which is the same order in every locale. */
export function compareAlike<T extends SortKey>(a: T, b: T): number {
  return Number(a > b) - Number(a < b);
}

export function cannotCompare(first: string | undefined, second: string | undefined): BelayError {
  return new BelayError('wrong_type', `Cannot compare ${first} with ${second}: that needs two numbers or two texts.`);
}

export function needOneType(keys: readonly SortKey[]): void {
  const [first = 0] = keys;
  const other = keys.find((key) => typeof key !== typeof first);
  if (other !== undefined) throw wrongType('sort', `values of one type, here ${describeType(first)}`, other);
}

function needOneClock(times: readonly Time[]): void {
  if (canOrderTimes(times)) return;
  const advice = 'Add its zone, such as Z or +01:00, to the one that has none.';
  throw new BelayError('wrong_type', `Cannot compare a time that has a zone with one that has none. ${advice}`);
}
