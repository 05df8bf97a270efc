import type { Expression } from '../plan/expression.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '../values/json.ts';
import { evaluateTextPart, type Scope } from './evaluate.ts';

/**
 * A text in a call's arguments that holds environment variables. Slots come from the plan's own expressions and never
 * from searching values, so a tool result that spells `${env:NAME}` cannot read the environment.
 */
export interface EnvSlot {
  readonly path: readonly string[];
  readonly parts: readonly (string | { readonly env: string })[];
}

export function findEnvSlots(expression: Expression, scope: Scope, path: readonly string[] = []): EnvSlot[] {
  if (expression.kind === 'object') {
    return expression.fields.flatMap(([key, value]) => findEnvSlots(value, scope, [...path, key]));
  }
  if (expression.kind === 'list') {
    return expression.items.flatMap((item, index) => findEnvSlots(item, scope, [...path, String(index)]));
  }
  const parts = expression.kind === 'text' ? expression.parts : [expression];
  if (!parts.some((part) => part.kind === 'env')) return [];
  return [
    { path, parts: parts.map((part) => (part.kind === 'env' ? { env: part.name } : evaluateTextPart(part, scope))) },
  ];
}

export function fillEnvSlots(
  values: JsonObject,
  slots: readonly EnvSlot[],
  read: (name: string) => string,
): JsonObject {
  return slots.reduce((filled, { path, parts }) => {
    const text = parts.map((part) => (typeof part === 'string' ? part : read(part.env))).join('');
    return replaceField(filled, path, text);
  }, values);
}

function replaceField(holder: JsonObject, [head, ...rest]: readonly string[], text: string): JsonObject {
  return Object.fromEntries(
    Object.entries(holder).map(([key, old]) => [key, key === head ? replace(old, rest, text) : old]),
  );
}

function replace(value: Json, path: readonly string[], text: string): Json {
  if (path.length === 0) return text;
  if (isJsonList(value))
    return value.map((old, index) => (String(index) === path[0] ? replace(old, path.slice(1), text) : old));
  return isJsonObject(value) ? replaceField(value, path, text) : value;
}
