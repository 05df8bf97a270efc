import { BelayError } from '../../belay-error.ts';
import type { Expression, OnMissing } from '../../plan/expression.ts';
import { describeType, isJsonList, isJsonObject, type Json, type JsonObject, jsonEquals } from '../../values/json.ts';
import { contentOf } from '../read-path.ts';

/** How JSON text is read, and how values are ordered and added. The kind of an expression decides which rules hold. */
export interface ValueRules {
  readonly parse: (text: string) => Json | undefined;
  readonly order: (a: Json, b: Json) => number;
  /** Gives a function that compares two of the keys, by their indexes. */
  readonly sortOrder: (keys: readonly (number | string | boolean)[]) => (a: number, b: number) => number;
  readonly sum: (values: readonly Json[]) => Json;
  /** These two are set only for the conditions and transforms of steps. */
  readonly onMissing?: OnMissing;
  readonly warn?: ((message: string) => void) | undefined;
}

/**
 * A function in an expression. It gets its arguments unevaluated, so that a condition can guard an argument that would
 * fail.
 */
export type PureFunction = (
  given: readonly Expression[],
  evaluate: (argument: Expression) => Json,
  rules: ValueRules,
) => Json;

/** Makes a function that always evaluates its arguments, of which there are at most two. A missing one is null. */
export function eager(compute: (first: Json, second: Json, rules: ValueRules) => Json): PureFunction {
  return ([first, second], evaluate, rules) =>
    compute(first ? evaluate(first) : null, second ? evaluate(second) : null, rules);
}

/** Deep equality. Values such as 5 and "5" differ, which gets a warning because it is rarely what the author meant. */
export function areEqual(a: Json, b: Json, { warn }: ValueRules): boolean {
  if (warn && typeof a !== typeof b && typeof a !== 'object' && typeof b !== 'object' && String(a) === String(b)) {
    warn(`Compared ${describeType(a)} with ${describeType(b)}. They are written alike, but are not equal.`);
  }
  return jsonEquals(a, b);
}

/** `doing` completes "Cannot ...". The message never shows the value, which may be large or private. */
export function wrongType(doing: string, wanted: string, value: Json): BelayError {
  return new BelayError('wrong_type', `Cannot ${doing}: that needs ${wanted}, and got ${describeType(value)}.`);
}

/**
 * If the value is text that holds JSON, this gives that JSON. Tools often answer in that way, and paths read into such
 * text too.
 */
export function opened(value: Json, rules: ValueRules): Json {
  return typeof value === 'string' ? contentOf(value, rules.parse) : value;
}

export function needList(value: Json, doing: string, rules: ValueRules): readonly Json[] {
  const content = opened(value, rules);
  if (!isJsonList(content)) throw wrongType(doing, 'a list', content);
  return content;
}

export function needObject(value: Json, doing: string, rules: ValueRules): JsonObject {
  const content = opened(value, rules);
  if (!isJsonObject(content)) throw wrongType(doing, 'an object', content);
  return content;
}

export function needText(value: Json, doing: string): string {
  if (typeof value !== 'string' && typeof value !== 'number') throw wrongType(doing, 'text', value);
  return String(value);
}

export function needCount(value: Json, doing: string): number {
  const count = numberIn(value);
  if (count !== undefined && Number.isInteger(count) && count >= 0) return count;
  throw wrongType(doing, 'a whole number from 0 up', value);
}

/** A number, or the one that decimal text spells. */
export function numberIn(value: Json): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string' || !/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(value.trim())) return undefined;
  const number = Number(value);
  return Number.isFinite(number) ? number : undefined;
}
