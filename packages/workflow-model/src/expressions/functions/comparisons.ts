import { BelayError } from '../../belay-error.ts';
import { quote } from '../../diagnostics/wording.ts';
import type { ComparisonFunction } from '../../plan/expression.ts';
import { isJsonList, isJsonObject, type Json } from '../../values/json.ts';
import { compilePattern, widthOfPattern } from '../../values/pattern.ts';
import { spell } from '../missing-values.ts';
import { areEqual, eager, needList, needText, type PureFunction, type ValueRules, wrongType } from './arguments.ts';

export const COMPARISONS: Readonly<Record<ComparisonFunction, PureFunction>> = {
  equals: eager(areEqual),
  greater_than: ordering((order) => order > 0),
  at_least: ordering((order) => order >= 0),
  less_than: ordering((order) => order < 0),
  at_most: ordering((order) => order <= 0),
  is_one_of: eager(
    (value, list, rules) => list !== null && includes(needList(list, 'look for a value in it', rules), value, rules),
  ),
  contains: eager(contains),
  starts_with: ofTexts('test how a value starts', (text, start) => text.startsWith(start)),
  ends_with: ofTexts('test how a value ends', (text, end) => text.endsWith(end)),
  matches: ofTexts('match a pattern', matches),
  exists: eager((value) => value !== null),
  is_empty: eager(isEmpty),
};

/** In steps, ordering against null fails. In a guide, and in plans that earlier versions compiled, it is false. */
function ordering(holds: (order: number) => boolean): PureFunction {
  return (given, evaluate, rules) => {
    const [a = null, b = null] = given.map((argument) => evaluate(argument));
    if (a !== null && b !== null) return holds(rules.order(a, b));
    if (!rules.onMissing) return false;
    const side = given[a === null ? 0 : 1];
    const name = side?.kind === 'path' ? spell(side) : 'the value';
    const advice = 'If that can happen, test it with "exists" first.';
    throw new BelayError('wrong_type', `Cannot tell which is greater, because ${name} is null. ${advice}`);
  };
}

/** Makes a test that is false for null. Any other value that is not text fails the step. */
function ofTexts(doing: string, test: (a: string, b: string, rules: ValueRules) => boolean): PureFunction {
  return eager((a, b, rules) => a !== null && b !== null && test(needText(a, doing), needText(b, doing), rules));
}

function includes(list: readonly Json[], value: Json, rules: ValueRules): boolean {
  return list.some((item) => areEqual(item, value, rules));
}

function contains(whole: Json, part: Json, rules: ValueRules): boolean {
  if (isJsonList(whole)) return includes(whole, part, rules);
  if (whole === null || part === null) return false;
  if (isJsonObject(whole)) return Object.hasOwn(whole, needText(part, 'look for a field'));
  if (typeof whole === 'boolean') throw wrongType('look inside a value', 'text, a list or an object', whole);
  return String(whole).includes(needText(part, 'look inside text'));
}

/** The most that a text's length times a pattern's width may be. At worst, a match takes time in proportion to that. */
const MOST_MATCHING = 100_000_000;

function matches(text: string, pattern: string, rules: ValueRules): boolean {
  const compiled = compilePattern(pattern);
  if (typeof compiled === 'string') {
    throw new BelayError('bad_pattern', `The pattern ${quote(pattern)} cannot be used: ${compiled}.`);
  }
  // Plans that earlier versions compiled had no bound, and must replay alike.
  if (!rules.onMissing) return compiled.matcher(text).find();
  if (text.length * widthOfPattern(pattern, compiled) <= MOST_MATCHING) return compiled.test(text);
  throw new BelayError(
    'limit_exceeded',
    `The pattern ${quote(pattern)} takes too much work on a text of ${text.length} characters. Use a simpler pattern or a shorter text.`,
  );
}

function isEmpty(value: Json): boolean {
  if (isJsonObject(value)) return Object.keys(value).length === 0;
  return value === null || value === '' || (isJsonList(value) && value.length === 0);
}
