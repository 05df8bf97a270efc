import { BelayError } from '../../belay-error.ts';
import { quote } from '../../diagnostics/wording.ts';
import type { ComparisonFunction } from '../../plan/expression.ts';
import { isJsonList, isJsonObject, type Json, jsonEquals } from '../../values/json.ts';
import { compilePattern } from '../../values/pattern.ts';
import { eager, needList, needText, type PureFunction, type ValueRules, wrongType } from './arguments.ts';

export const COMPARISONS: Readonly<Record<ComparisonFunction, PureFunction>> = {
  equals: eager(jsonEquals),
  greater_than: ofPresent((a, b, { order }) => order(a, b) > 0),
  at_least: ofPresent((a, b, { order }) => order(a, b) >= 0),
  less_than: ofPresent((a, b, { order }) => order(a, b) < 0),
  at_most: ofPresent((a, b, { order }) => order(a, b) <= 0),
  is_one_of: eager(
    (value, list, rules) => list !== null && includes(needList(list, 'look for a value in it', rules), value),
  ),
  contains: eager(contains),
  starts_with: ofTexts('test how a value starts', (text, start) => text.startsWith(start)),
  ends_with: ofTexts('test how a value ends', (text, end) => text.endsWith(end)),
  matches: ofTexts('match a pattern', matches),
  exists: eager((value) => value !== null),
  is_empty: eager(isEmpty),
};

/** Makes a comparison that is false for a missing value. A value of the wrong type still fails the step. */
function ofPresent(test: (a: Json, b: Json, rules: ValueRules) => boolean): PureFunction {
  return eager((a, b, rules) => a !== null && b !== null && test(a, b, rules));
}

function ofTexts(doing: string, test: (a: string, b: string) => boolean): PureFunction {
  return ofPresent((a, b) => test(needText(a, doing), needText(b, doing)));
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
