import { didYouMean } from '../diagnostics/suggest.ts';
import { listNames } from '../diagnostics/wording.ts';
import { isJsonList, isJsonObject, type Json, ownField } from '../values/json.ts';
import { areFew, fieldsOf, requiredOf, type Shape, shapesOf, typesOf } from './shapes.ts';

export type Destination =
  | {
      readonly kind: 'found';
      /** The value at the path fits one of these parts of the whole schema. */
      readonly schemas: readonly Json[];
      readonly shapes: readonly Shape[];
      /** The path may also lead somewhere that the schema says nothing of. */
      readonly isPartial: boolean;
      /** Every field on the way is required. */
      readonly isRequired: boolean;
    }
  /** The schema allows the path, and says nothing of it. */
  | { readonly kind: 'open' }
  | Stray;

export interface Stray {
  readonly kind: 'stray';
  /** The first field that the schema does not have. */
  readonly field: string;
  /** The shapes in which the field was looked for. */
  readonly holders: readonly Shape[];
  /** False if the schema only leaves the field out of its list, without forbidding others. */
  readonly isForbidden: boolean;
}

type Move = { readonly schema: Json } | 'open' | 'unlisted' | 'forbidden';

const INDEX = /^\d+$/;

/** Where a path of field names and list indexes leads in the values that a JSON Schema allows. */
export function followPath(whole: Json, path: readonly string[]): Destination {
  let schemas = [whole];
  let shapes = shapesOf(whole, whole);
  let [isPartial, isRequired] = [false, true];
  for (const field of path) {
    if (!areFew(shapes)) return { kind: 'open' };
    const holders = shapes;
    const moves = holders.flatMap((shape) => movesFrom(shape, field));
    isPartial ||= moves.includes('open');
    isRequired &&= INDEX.test(field) || requiredOf(holders).includes(field);
    schemas = moves.flatMap((move) => (typeof move === 'string' ? [] : [move.schema]));
    shapes = schemas.flatMap((schema) => shapesOf(whole, schema));
    if (shapes.length > 0) continue;
    return isPartial ? { kind: 'open' } : { kind: 'stray', field, holders, isForbidden: !moves.includes('unlisted') };
  }
  return { kind: 'found', schemas, shapes, isPartial, isRequired };
}

function movesFrom(shape: Shape, field: string): Move[] {
  const isList = shape.some((part) => 'items' in part || 'prefixItems' in part);
  return (typesOf([shape]) ?? [isList ? 'array' : 'object']).map((type) => {
    if (type === 'object') return intoObject(shape, field);
    if (type === 'array') return INDEX.test(field) ? intoList(shape, Number(field)) : 'forbidden';
    // A path may read into text that holds JSON.
    return type === 'string' ? 'open' : 'forbidden';
  });
}

function intoObject(shape: Shape, field: string): Move {
  const listed = shape.flatMap(({ properties }) => (isJsonObject(properties) ? [ownField(properties, field)] : []));
  const own = listed.filter((schema) => schema !== undefined);
  if (own.length > 0) return allOf(own);
  if (shape.some((part) => 'patternProperties' in part)) return 'open';
  const others = shape.map((part) => part.additionalProperties ?? part.unevaluatedProperties);
  if (others.includes(false)) return 'forbidden';
  const described = others.filter(isJsonObject).filter((schema) => Object.keys(schema).length > 0);
  if (described.length > 0) return allOf(described);
  const isOpen = listed.length === 0 || others.some(Boolean) || requiredOf([shape]).includes(field);
  return isOpen ? 'open' : 'unlisted';
}

function intoList(shape: Shape, index: number): Move {
  const said = shape.map(({ prefixItems, items, additionalItems }) => {
    if (isJsonList(items)) return items[index] ?? additionalItems;
    return (isJsonList(prefixItems) ? prefixItems[index] : undefined) ?? items;
  });
  const schemas = said.filter((schema) => schema !== undefined);
  return schemas.length > 0 ? allOf(schemas) : 'open';
}

function allOf(schemas: readonly Json[]): Move {
  return { schema: schemas.length === 1 ? (schemas[0] ?? true) : { allOf: schemas } };
}

/**
 * A hint for a field that the schema lacks: a similar name if there is one, or else the list of fields followed by
 * `remedy`.
 */
export function hintForStray({ field, holders }: Stray, remedy = ''): string {
  const known = fieldsOf(holders);
  const types = typesOf(holders) ?? [];
  if (known.length === 0 && types.includes('array')) return 'The value there is a list: index it by number, from 0.';
  if (known.length === 0 && types.length > 0 && !types.includes('object')) return 'The value there has no fields.';
  return didYouMean(field, known) ?? `The fields are: ${listNames(known) || 'none'}. ${remedy}`.trim();
}
