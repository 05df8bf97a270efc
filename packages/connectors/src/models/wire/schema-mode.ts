// Whether a provider is asked to hold its model to an output schema. Either way, the instructions have the schema, and
// Belay checks the answer.
import type { Model } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import type { Conversation } from './conversation.ts';
import { outputSchemaFor } from './provider-schemas.ts';

/** `isStrict` is OpenAI's strict mode, which refuses most schemas that people write. */
export function schemaModeOf(
  model: Model,
  { jsonSchema, tools = [] }: Conversation,
): { schema: JsonObject; isStrict: boolean } | undefined {
  if (jsonSchema?.type !== 'object' || (tools.length > 0 && !allowsTools(model))) return undefined;
  const schema = outputSchemaFor(model, jsonSchema);
  const { type } = model.provider;
  const isClaude = type === 'anthropic' || /claude/i.test(model.id);
  if (isClaude && (/claude-3/i.test(model.id) || !everyPart(schema, mayBeClosed))) return undefined;
  if (type === 'openai-compatible') return { schema: keptOpen(schema), isStrict: false };
  return { schema, isStrict: type === 'openai' && everyPart(schema, isClosed) };
}

/** Elsewhere, the mode is refused beside tools, or silently keeps the model from calling them. */
function allowsTools({ provider: { type, usesResponses }, id }: Model): boolean {
  if (type === 'openai') return usesResponses === true || /^(?:ft:)?(?:gpt-(?!oss)|o\d)/i.test(id);
  return type === 'anthropic' || (type === 'google' && /gemini-(?![12]\b)\d/i.test(id));
}

/** With any other keyword, it is not plain which fields an object may have. */
const SIMPLE =
  /^(?:type|title|description|default|enum|const|properties|required|additionalProperties|items|anyOf|format|pattern|multipleOf|(?:min|max)(?:imum|Length|Items)|exclusiveM(?:in|ax)imum|\$schema)$/;

function everyPart(schema: Json | undefined, suits: (object: JsonObject) => boolean): boolean {
  if (!isJsonObject(schema) || !Object.keys(schema).every((keyword) => SIMPLE.test(keyword))) return false;
  const { type, anyOf, properties, items } = schema;
  if (isJsonList(anyOf)) return !properties && anyOf.every((option) => everyPart(option, suits));
  const types = [type].flat();
  if (type === undefined || (types.includes('array') && !everyPart(items, suits))) return false;
  if (!types.includes('object')) return true;
  return isJsonObject(properties) && suits(schema) && Object.values(properties).every((part) => everyPart(part, suits));
}

const fieldsOf = ({ properties }: JsonObject) => (isJsonObject(properties) ? Object.keys(properties) : []);
const requiredOf = ({ required }: JsonObject) => (isJsonList(required) ? required : []);

/** Anthropic lets an object have only the fields that it lists. A map or a free object would then always be empty. */
function mayBeClosed(object: JsonObject): boolean {
  const fields: Json[] = fieldsOf(object);
  return !object.additionalProperties && fields.length > 0 && requiredOf(object).every((name) => fields.includes(name));
}

/** llama.cpp also closes an object, unless it is told not to. */
function keptOpen(schema: JsonObject): JsonObject {
  const inner = (part: Json) => (isJsonObject(part) ? keptOpen(part) : part);
  const { properties, items, anyOf } = schema;
  const fields = isJsonObject(properties) ? Object.entries(properties) : undefined;
  return {
    ...(fields && !mayBeClosed(schema) && { additionalProperties: true }),
    ...schema,
    ...(fields && { properties: Object.fromEntries(fields.map(([name, part]) => [name, inner(part)])) }),
    ...(items && { items: inner(items) }),
    ...(isJsonList(anyOf) && { anyOf: anyOf.map(inner) }),
  };
}

function isClosed(object: JsonObject): boolean {
  return object.additionalProperties === false && fieldsOf(object).every((name) => requiredOf(object).includes(name));
}
