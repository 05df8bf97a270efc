import { BelayError } from '../../belay-error.ts';
import { quote } from '../../diagnostics/wording.ts';
import type { ComparisonFunction } from '../../plan/expression.ts';
import { describeType, isJsonList, isJsonObject, type Json, jsonEquals } from '../../values/json.ts';
import { compilePattern } from '../../values/pattern.ts';
import { eager, needList, needText, numberIn, type PureFunction, wrongType } from './arguments.ts';

export const COMPARISONS: Readonly<Record<ComparisonFunction, PureFunction>> = {
  equals: eager(jsonEquals),
  greater_than: ofPresent((a, b) => order(a, b) > 0),
  at_least: ofPresent((a, b) => order(a, b) >= 0),
  less_than: ofPresent((a, b) => order(a, b) < 0),
  at_most: ofPresent((a, b) => order(a, b) <= 0),
  is_one_of: eager((value, list) => list !== null && includes(needList(list, 'look for a value in it'), value)),
  contains: eager(contains),
  starts_with: ofTexts('test how a value starts', (text, start) => text.startsWith(start)),
  ends_with: ofTexts('test how a value ends', (text, end) => text.endsWith(end)),
  matches: ofTexts('match a pattern', matches),
  exists: eager((value) => value !== null),
  is_empty: eager(isEmpty),
};

/** A missing value passes no test, whereas one of the wrong type is a failure. */
function ofPresent(test: (a: Json, b: Json) => boolean): PureFunction {
  return eager((a, b) => a !== null && b !== null && test(a, b));
}

function ofTexts(doing: string, test: (a: string, b: string) => boolean): PureFunction {
  return ofPresent((a, b) => test(needText(a, doing), needText(b, doing)));
}

/** Texts go by their UTF-16 code units, which is the same order in every locale. */
export function compareAlike<T extends number | string | boolean>(a: T, b: T): number {
  return Number(a > b) - Number(a < b);
}

function order(a: Json, b: Json): number {
  const [x, y] = [numberIn(a), numberIn(b)];
  if (x !== undefined && y !== undefined) return compareAlike(x, y);
  if (x === undefined && y === undefined && typeof a === 'string' && typeof b === 'string') return compareAlike(a, b);
  const [first, second] = [x ?? a, y ?? b].map(describeType);
  throw new BelayError('wrong_type', `Cannot compare ${first} with ${second}: that needs two numbers or two texts.`);
}

function includes(list: readonly Json[], value: Json): boolean {
  return list.some((item) => jsonEquals(item, value));
}

function contains(whole: Json, part: Json): boolean {
  if (isJsonList(whole)) return includes(whole, part);
  if (whole === null || part === null) return false;
  if (isJsonObject(whole)) return Object.hasOwn(whole, needText(part, 'look for a field'));
  if (typeof whole === 'boolean') throw wrongType('look inside a value', 'text, a list or an object', whole);
  return String(whole).includes(needText(part, 'look inside text'));
}

function matches(text: string, pattern: string): boolean {
  const compiled = compilePattern(pattern);
  if (typeof compiled !== 'string') return compiled.matcher(text).find();
  throw new BelayError('bad_pattern', `The pattern ${quote(pattern)} cannot be used: ${compiled}.`);
}

function isEmpty(value: Json): boolean {
  if (isJsonObject(value)) return Object.keys(value).length === 0;
  return value === null || value === '' || (isJsonList(value) && value.length === 0);
}
