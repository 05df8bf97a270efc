import { isJsonList, isJsonObject, type Json, type JsonObject, ownField } from '../values/json.ts';
import { isLongInteger, isLongNumber } from '../values/numbers.ts';
import { compilePattern } from '../values/pattern.ts';
import { DEEPEST_VALUE } from '../values/weigh.ts';
import { requiredNames } from './missing-fields.ts';
import { areFew, type Shape, shapesOf, typeOf, typesOf } from './shapes.ts';

/** Node has these from version 21, and this package is compiled against the library of version 20. */
declare const JSON: typeof globalThis.JSON & {
  /** What `JSON.stringify` writes as this very text. */
  rawJSON(text: string): { readonly rawJSON: string };
  isRawJSON(value: unknown): value is { readonly rawJSON: string };
};

/** The keywords of a JSON Schema that take a number which may be a long one. */
export const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'] as const;

/**
 * Prepares a value for a receiver that has this schema. `JSON.stringify` then writes its long numbers without quotes
 * wherever the schema wants a number and does not allow text. Call it last, because the result can only be stringified.
 */
export function numbersForSchema(value: JsonObject, schema: Json | undefined): JsonObject;
export function numbersForSchema(value: Json, schema: Json | undefined): Json;
export function numbersForSchema(value: Json, schema: Json | undefined): Json {
  if (schema === undefined || !holdsLongNumber(value)) return value;
  return replaceLongNumbers(value, schema, (text, takesText) => (takesText ? text : JSON.rawJSON(text)));
}

/** The text of a number that `numbersForSchema` has made, for a place that is not JSON, such as a header. */
export function bareNumberText(value: Json | undefined): string | undefined {
  return JSON.isRawJSON(value) ? value.rawJSON : undefined;
}

/**
 * A copy of a schema to publish. Other validators refuse a bound that is text, so each long number in a bound becomes
 * the nearest double.
 */
export function withNumericBounds(schema: JsonObject): JsonObject {
  if (!holdsLongNumber(schema)) return schema;
  const isBound = (key: string, part: Json) => BOUNDS.some((bound) => bound === key) && isLongNumber(part);
  const copy: JsonObject = JSON.parse(JSON.stringify(schema), (key, part: Json) =>
    typeof part === 'string' && isBound(key, part) ? nearestNumber(part) : part,
  );
  return copy;
}

export function nearestNumber(text: string): number {
  return Math.max(-Number.MAX_VALUE, Math.min(Number(text), Number.MAX_VALUE));
}

/**
 * Whether the value holds a long number anywhere. It does not recurse, because a value from outside may nest to any
 * depth.
 */
export function holdsLongNumber(value: Json): boolean {
  const waiting = [value];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (isLongNumber(next)) return true;
    if (typeof next === 'object' && next !== null) for (const part of Object.values(next)) waiting.push(part);
  }
  return false;
}

/** Replaces each long number that stands where the schema allows a number. `takesText` says if it allows text too. */
export function replaceLongNumbers(
  whole: Json,
  schema: Json,
  replace: (text: string, takesText: boolean) => Json,
): Json {
  function visit(value: Json, schemas: readonly Json[], depth: number): Json {
    if (depth > DEEPEST_VALUE || !holdsLongNumber(value)) return value;
    const shapes = schemas.flatMap((part) => shapesOf(schema, part));
    if (!areFew(shapes)) return value;
    if (typeof value === 'string') {
      const types = typesOf(shapes) ?? [];
      const takesNumber = types.includes('number') || (types.includes('integer') && isLongInteger(value));
      return takesNumber ? replace(value, types.includes('string')) : value;
    }
    const likely = shapes.filter((shape) => mayFit(shape, value));
    const fitting = likely.length > 0 ? likely : shapes;
    const inside = (part: Json, schemasOf: (holder: JsonObject) => Json[]) =>
      visit(
        part,
        fitting.map((shape) => ({ allOf: shape.flatMap(schemasOf) })),
        depth + 1,
      );
    if (isJsonList(value)) return value.map((item, index) => inside(item, (list) => schemasOfItem(list, index)));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, inside(field, (object) => schemasOfField(object, key))]),
    );
  }

  return visit(whole, [schema], 0);
}

/** Tells the members of a union apart by their type, the fields that they require, and a tag such as `kind`. */
function mayFit(shape: Shape, value: Json): boolean {
  if (typesOf([shape])?.includes(typeOf(value)) === false) return false;
  if (!isJsonObject(value)) return true;
  return shape.every((part) => {
    const fields = isJsonObject(part.properties) ? Object.entries(part.properties) : [];
    const hasRequired = requiredNames(part).every((name) => Object.hasOwn(value, name));
    return hasRequired && fields.every(([key, field]) => mayBeTag(field, ownField(value, key)));
  });
}

function mayBeTag(schema: Json, value: Json | undefined): boolean {
  if (!isJsonObject(schema) || typeof value !== 'string' || isLongNumber(value)) return true;
  const allowed = schema.const === undefined ? schema.enum : [schema.const];
  return !isJsonList(allowed) || allowed.includes(value);
}

export function schemasOfField(
  { properties, patternProperties, additionalProperties }: JsonObject,
  key: string,
): Json[] {
  const listed = isJsonObject(properties) ? ownField(properties, key) : undefined;
  const matching = Object.entries(isJsonObject(patternProperties) ? patternProperties : {})
    .filter(([pattern]) => matches(pattern, key))
    .map(([, schema]) => schema);
  if (listed !== undefined) return [listed, ...matching];
  return matching.length > 0 || additionalProperties === undefined ? matching : [additionalProperties];
}

function matches(pattern: string, key: string): boolean {
  const compiled = compilePattern(pattern);
  return typeof compiled !== 'string' && compiled.matcher(key).find();
}

export function schemasOfItem({ prefixItems, items, additionalItems }: JsonObject, index: number): Json[] {
  const [first, rest] = isJsonList(items) ? [items, additionalItems] : [prefixItems, items];
  const schema = (isJsonList(first) ? first[index] : undefined) ?? rest;
  return schema === undefined ? [] : [schema];
}
