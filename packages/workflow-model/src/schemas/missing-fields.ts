import { isJsonList, isJsonObject, type JsonObject, ownField } from '../values/json.ts';

/** Keys that are copied from the whole schema, because the fields' schemas may refer to them. */
const CARRIED = ['$schema', '$defs', 'definitions'];

export function requiredNames({ required }: JsonObject): string[] {
  return isJsonList(required) ? required.filter((name) => typeof name === 'string') : [];
}

/** The schema of an object's fields that are not given, with the wanted ones required too. Null if none is required. */
export function schemaOfMissing(
  schema: JsonObject,
  given: readonly string[],
  wanted: readonly string[],
): JsonObject | null {
  const required = [...new Set([...requiredNames(schema), ...wanted])].filter((name) => !given.includes(name));
  if (required.length === 0) return null;
  const known = isJsonObject(schema.properties) ? schema.properties : {};
  const names = new Set([...required, ...Object.keys(known).filter((name) => !given.includes(name))]);
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([key]) => CARRIED.includes(key))),
    type: 'object',
    properties: Object.fromEntries([...names].map((name) => [name, ownField(known, name) ?? {}])),
    required,
  };
}
