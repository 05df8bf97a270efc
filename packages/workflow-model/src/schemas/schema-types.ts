import { isJsonList, isJsonObject, type Json, type JsonObject } from '../values/json.ts';
import { isLongNumber } from '../values/numbers.ts';
import { DEEPEST_VALUE } from '../values/weigh.ts';
import { schemasOfField, schemasOfItem } from './long-numbers.ts';
import { areFew, shapesOf, typesOf } from './shapes.ts';

const YES = ['true', 't', 'yes', 'y', 'on', '1'];
const NO = ['false', 'f', 'no', 'n', 'off', '0'];

/**
 * The arguments as a lenient tool with this schema would read them: "900" as 900 where it wants a number, "true" as
 * true, and 7 as "7". If that changes nothing, it gives the very same object.
 */
export function withSchemaTypes(args: JsonObject, schema: JsonObject): JsonObject {
  function visit(value: Json, schemas: readonly Json[], depth: number): Json {
    if (value === null || schemas.length === 0 || depth > DEEPEST_VALUE) return value;
    const shapes = schemas.flatMap((part) => shapesOf(schema, part));
    if (!areFew(shapes)) return value;
    if (typeof value !== 'object') return convert(value, typesOf(shapes));
    const inside = (part: Json, schemasOf: (holder: JsonObject) => Json[]) => {
      const options = shapes.map((shape) => shape.flatMap(schemasOf)).filter((allOf) => allOf.length > 0);
      return visit(
        part,
        options.map((allOf) => ({ allOf })),
        depth + 1,
      );
    };
    if (isJsonList(value)) {
      const items = value.map((item, index) => inside(item, (list) => schemasOfItem(list, index)));
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    const fields = Object.entries(value).map(
      ([key, field]) => [key, inside(field, (object) => schemasOfField(object, key))] as const,
    );
    return fields.every(([key, field]) => field === value[key]) ? value : Object.fromEntries(fields);
  }
  const typed = visit(args, [schema], 0);
  return isJsonObject(typed) ? typed : args;
}

function convert(value: string | number | boolean, types: readonly string[] | undefined): Json {
  if (!types || types.includes(typeof value)) return value;
  if (types.includes('number') || types.includes('integer')) {
    if (typeof value === 'number' || isLongNumber(value)) return value;
    if (value !== '' && Number.isFinite(Number(value))) return Number(value);
  }
  const word = String(value).trim().toLowerCase();
  if (types.includes('boolean') && (YES.includes(word) || NO.includes(word))) return YES.includes(word);
  return types.includes('string') ? String(value) : value;
}
