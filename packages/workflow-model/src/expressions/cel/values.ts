import { toBase64 } from '@exodus/bytes/base64.js';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { listNames, quote } from '../../diagnostics/wording.ts';
import type { Json } from '../../values/json.ts';
import { isLongNumber } from '../../values/numbers.ts';
import { DEEPEST_VALUE } from '../../values/weigh.ts';
import { contentOf } from '../read-path.ts';
import { type Exact, Fraction, numericOf } from './arithmetic.ts';
import { type Bounds, Fault, type Meter, reserveText } from './meter.ts';
import { Duration, Timestamp } from './time.ts';

/** What `a.?b` gives: a value, or none. */
export class Optional {
  readonly value: Value | undefined;

  constructor(value?: Value) {
    this.value = value;
  }
}

/** JSON, and the values that exist only inside an expression. */
export type Value =
  | null
  | boolean
  | number
  | string
  | Fraction
  | Timestamp
  | Duration
  | Optional
  | Uint8Array
  | readonly Value[]
  | Fields;

export interface Fields {
  readonly [key: string]: Value;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

/** Goes by the prototype, since data may have a field named `constructor`. */
export function isFields(value: Value | undefined): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A number, or the text of a long number. Text such as "42" is not one. */
export function isExact(value: Value | undefined): value is Exact {
  if (typeof value === 'string') return value.length <= 1000 && isLongNumber(value);
  return typeof value === 'number' || value instanceof Fraction;
}

/** CEL's name for the type, but that all numbers are `number`. */
export function typeOf(value: Value): string {
  if (value === null) return 'null_type';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'string') return 'string';
  if (isExact(value)) return 'number';
  if (isList(value)) return 'list';
  if (value instanceof Timestamp) return 'timestamp';
  if (value instanceof Duration) return 'duration';
  if (value instanceof Optional) return 'optional';
  return value instanceof Uint8Array ? 'bytes' : 'map';
}

const WORDS: Readonly<Record<string, string>> = {
  null_type: 'null',
  bool: 'a boolean',
  string: 'text',
  bytes: 'bytes',
  map: 'an object',
  optional: 'an optional value (end it with .orValue(...))',
};

/** Messages say what a value is and never show it, since it may be large or private. */
export function describe(value: Value): string {
  return WORDS[typeOf(value)] ?? `a ${typeOf(value)}`;
}

export function wrongType(subject: string, wanted: string, value: Value): Fault {
  return new Fault(`${subject} needs ${wanted}, and got ${describe(value)}`);
}

/** Tools often answer with JSON in text. An expression reads into such text, as a reference does. */
export function opened(value: Value, meter: Meter): Value {
  if (typeof value !== 'string') return value;
  meter.spend(100 + (value.length >>> 1));
  return contentOf(value);
}

export function keysOf(fields: Fields, meter: Meter): string[] {
  const keys = Object.keys(fields);
  meter.spend(keys.length * (keys.length > 100 ? 4 : 1));
  return keys;
}

export function fieldOf(fields: Fields, key: string): Value | undefined {
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}

/** JSON's keys are text, so a number or a boolean stands for its text. */
export function keyOf(value: Value, bounds: Bounds): string {
  if (typeof value !== 'string' && typeof value !== 'boolean' && !isExact(value))
    throw wrongType('a key', 'text', value);
  return textOf(value, bounds);
}

/** `name` is how the holder is written in the expression. */
export function missing(name: string, holder: Value, key: string, meter: Meter): Fault {
  if (isList(holder)) {
    return new Fault(`${name} has no item ${quote(key)}: it is a list of ${holder.length}, counted from 0`);
  }
  const lacks = `${name} has no field ${quote(key)}`;
  if (!isFields(holder)) return new Fault(`${lacks}: it is ${describe(holder)}`);
  const keys = keysOf(holder, meter);
  if (keys.length === 0) return new Fault(`${lacks}: it has no fields at all`);
  meter.spend(20 * Math.min(keys.length, 2000));
  const near = didYouMean(key, keys);
  return new Fault(`${lacks}: its fields are ${listNames(keys)}${near ? `. ${near}` : ''}`);
}

/** Text goes in bare, and other values as JSON. */
export function textOf(value: Value, bounds: Bounds): string {
  const json = toJson(value, bounds);
  return typeof json === 'string' ? json : jsonText(json, bounds);
}

export function jsonText(json: Json, bounds: Bounds): string {
  const text = JSON.stringify(json);
  reserveText(bounds, text.length);
  bounds.meter.spend(2 + (text.length >>> 3));
  return text;
}

/** The value as it leaves an expression. */
export function toJson(whole: Value, bounds: Bounds): Json {
  const { meter } = bounds;
  let size = 0;
  function grow(length: number): void {
    size += length;
    if (size > bounds.maxSize) reserveText(bounds, size);
    meter.spend(1 + (length >>> 6));
  }
  function convert(value: Value, depth: number): Json {
    grow(typeof value === 'string' ? value.length : 1);
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= DEEPEST_VALUE) throw new Fault(`a value grew past ${DEEPEST_VALUE} levels of nesting`);
    if (isList(value)) return value.map((item) => convert(item, depth + 1));
    if (value instanceof Fraction) return numericOf(value, meter);
    if (value instanceof Optional) return convert(value.value ?? null, depth + 1);
    if (value instanceof Uint8Array) return convert(toBase64(new Uint8Array(value)), depth);
    if (value instanceof Timestamp || value instanceof Duration) {
      meter.spend(20);
      return value.toString();
    }
    // fromEntries defines its keys, so `__proto__` stays an ordinary field.
    return Object.fromEntries(
      keysOf(value, meter).map((key) => {
        grow(key.length);
        return [key, convert(value[key] ?? null, depth + 1)];
      }),
    );
  }
  return convert(whole, 0);
}
