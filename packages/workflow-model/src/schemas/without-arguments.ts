import { isJsonList, isJsonObject, type JsonObject } from '../values/json.ts';

/**
 * A tool's schema for a model, without the `hidden` arguments. It always has `type` and `properties`, which providers
 * require and a tool with no arguments may omit.
 */
export function withoutArguments(schema: JsonObject, hidden: readonly (string | undefined)[]): JsonObject {
  const { properties, required } = schema;
  const shown = Object.entries(isJsonObject(properties) ? properties : {}).filter(([name]) => !hidden.includes(name));
  return {
    type: 'object',
    ...schema,
    properties: Object.fromEntries(shown),
    ...(isJsonList(required) && { required: required.filter((name) => !hidden.some((other) => other === name)) }),
  };
}
