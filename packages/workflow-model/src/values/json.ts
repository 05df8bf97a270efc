import { quoteLongNumbers } from './numbers.ts';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

export function isJsonList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A field of an object. Inherited names such as `constructor` are not fields. */
export function ownField(value: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(value, key) ? value[key] : undefined;
}

/** Leaves out the object's own fields that are null, or only those that `isOptional` picks. It goes no deeper. */
export function withoutNulls(holder: JsonObject, isOptional: (key: string) => boolean = () => true): JsonObject {
  if (!Object.values(holder).includes(null)) return holder;
  return Object.fromEntries(Object.entries(holder).filter(([key, value]) => value !== null || !isOptional(key)));
}

/** The value that the text holds, with each long number as text. Throws a `SyntaxError` if it is not JSON. */
export function parseJsonOrThrow(text: string): Json {
  // Parse the original first, to check that it is JSON. Quoting its long numbers could make invalid text valid.
  const value: Json = JSON.parse(text);
  const quoted = quoteLongNumbers(text);
  if (quoted === text) return value;
  const exact: Json = JSON.parse(quoted);
  return exact;
}

/** The value that the text holds, with each long number as text. Undefined if it is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return parseJsonOrThrow(text);
  } catch {
    return undefined;
  }
}

/** Deep equality without coercion. The order of keys does not matter. */
export function jsonEquals(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (isJsonList(a) && isJsonList(b)) {
    return a.length === b.length && a.every((item, index) => jsonEquals(item, b[index]));
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => jsonEquals(a[key], ownField(b, key)));
}

/** JSON text that is the same for values that differ only in the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_, part: Json) =>
    isJsonObject(part) ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

/** Only null and false are falsy. */
export function isTruthy(value: Json): boolean {
  return value !== null && value !== false;
}

/** For messages: "a list", "text", "null". */
export function describeType(value: Json): string {
  if (value === null) return 'null';
  if (typeof value === 'object') return isJsonList(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}
