import { isJsonObject, type Json, type JsonObject, parseJson } from '@belay/workflow-model';

/** The value as it would come back from the journal: without undefined fields, classes or symbols. */
export function plainJson(value: unknown): Json {
  return parseJson(JSON.stringify(value ?? null)) ?? null;
}

export function plainObject(value: unknown): JsonObject {
  const json = plainJson(value);
  return isJsonObject(json) ? json : {};
}
