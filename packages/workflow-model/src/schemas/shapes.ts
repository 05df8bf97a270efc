import { readPath } from '../expressions/read-path.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../values/json.ts';
import { requiredNames } from './missing-fields.ts';

/**
 * One alternative that a schema allows: a list of schemas that a value must all fit, with `$ref`, `allOf`, `anyOf` and
 * `oneOf` resolved.
 */
export type Shape = readonly JsonObject[];

/**
 * Replaces a part of a schema that cannot be resolved. It allows any field, so that no error is reported on incomplete
 * knowledge.
 */
const ANYTHING: JsonObject = { additionalProperties: true };
const UNFOLLOWED = ['if', 'dependentSchemas', 'dependencies', '$dynamicRef', '$recursiveRef'];

/** Limits are needed because nested alternatives multiply, and a `$ref` may lead to itself. */
const MOST_SHAPES = 64;
const MOST_VISITS = 500;

/** The shapes that `schema`, which is a part of `whole`, allows. */
export function shapesOf(whole: Json, schema: Json): Shape[] {
  let visits = 0;

  function expand(part: Json | undefined): Shape[] {
    if (part === false) return [];
    if (++visits > MOST_VISITS || !isJsonObject(part)) return [[ANYTHING]];
    const { $ref, allOf, anyOf, oneOf } = part;
    const factors = [
      ...(typeof $ref === 'string' ? [expand(resolve(whole, $ref))] : []),
      ...(isJsonList(allOf) ? allOf.map(expand) : []),
      ...[anyOf, oneOf].filter(isJsonList).map((choices) => choices.flatMap(expand)),
    ];
    let shapes: Shape[] = [UNFOLLOWED.some((keyword) => keyword in part) ? [part, ANYTHING] : [part]];
    for (const factor of factors) {
      if (shapes.length * factor.length > MOST_SHAPES) return [[ANYTHING]];
      shapes = shapes.flatMap((shape) => factor.map((more) => [...shape, ...more]));
    }
    return shapes;
  }

  const shapes = expand(schema);
  return visits > MOST_VISITS ? [[ANYTHING]] : shapes;
}

function resolve(whole: Json, reference: string): Json | undefined {
  const [start, ...steps] = reference.split('/');
  const path = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const target = start === '#' ? readPath(whole, path) : undefined;
  return target?.found ? target.value : undefined;
}

export function typeOf(value: Json): string {
  if (value === null) return 'null';
  if (isJsonList(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

export function admits(types: readonly string[], type: string): boolean {
  return types.includes(type) || (type === 'integer' && types.includes('number'));
}

/** The JSON Schema types that any of the shapes may have, in order. Undefined if that is any type at all. */
export function typesOf(shapes: readonly Shape[]): string[] | undefined {
  const all = new Set<string>();
  for (const shape of shapes) {
    const said = shape.map(typesSaidBy).filter((types) => types !== undefined);
    if (said.length === 0) return undefined;
    for (const type of said.flat()) if (said.every((types) => admits(types, type))) all.add(type);
  }
  return [...all].toSorted();
}

function typesSaidBy({ type, nullable, const: only, enum: values }: JsonObject): string[] | undefined {
  if (type !== undefined) return [...textsOf(isJsonList(type) ? type : [type]), ...(nullable === true ? ['null'] : [])];
  if (only !== undefined) return [typeOf(only)];
  return isJsonList(values) ? values.map(typeOf) : undefined;
}

export function fieldsOf(shapes: readonly Shape[]): string[] {
  return [
    ...new Set(shapes.flat().flatMap(({ properties }) => (isJsonObject(properties) ? Object.keys(properties) : []))),
  ];
}

/** The fields that an object must have, whichever of the shapes it takes. */
export function requiredOf(shapes: readonly Shape[]): string[] {
  const [first = [], ...rest] = shapes
    .filter((shape) => typesOf([shape])?.includes('object') ?? true)
    .map((shape) => shape.flatMap(requiredNames));
  return [...new Set(first)].filter((name) => rest.every((names) => names.includes(name)));
}

function textsOf(values: readonly Json[]): string[] {
  return values.filter((value) => typeof value === 'string');
}

/** Whether there are few enough shapes to look for a field in each of them. */
export function areFew(shapes: readonly Shape[]): boolean {
  return shapes.length <= MOST_SHAPES;
}
