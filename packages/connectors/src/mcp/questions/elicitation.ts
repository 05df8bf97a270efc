import type { Question } from '@belay/engine';
import { REFUSAL_FIELD } from '@belay/runtime';
import {
  isJsonObject,
  type Json,
  type JsonObject,
  numbersForSchema,
  schemaFault,
  withoutNulls,
} from '@belay/workflow-model';

export const ELICIT = 'elicitation/create';
export const CAPABILITIES = { elicitation: { form: {} } };

/**
 * The question in a server's request. If Belay cannot ask it, the result is a phrase that completes the sentence "It
 * asked for ...".
 */
export function questionIn(method: Json | undefined, params: Json | undefined): Question | string {
  if (method === 'sampling/createMessage') return "a model's answer (sampling), which Belay does not offer to servers";
  if (method === 'roots/list') return 'a list of roots, which Belay does not offer to servers';
  if (method !== ELICIT) return `${JSON.stringify(method ?? null)}, which Belay does not know`;
  if (!isJsonObject(params) || typeof params.message !== 'string') return 'input, without saying what it wants';
  if ((params.mode ?? 'form') !== 'form') return 'a visit to a web page, while Belay only fills in forms';
  const schema = { ...formIn(params.requestedSchema), type: 'object' };
  // If the schema is broken, no answer could fit it, and the run would wait for ever.
  const fault = schemaFault(schema);
  if (fault !== undefined) return `input under a schema that cannot be used (${fault})`;
  return { prompt: params.message, schema, data: null };
}

/** MCP defines each key of a form and of its fields, so a null there is a key left out, unless it is a field's value. */
function formIn(schema: Json | undefined): JsonObject {
  if (!isJsonObject(schema)) return {};
  if (!isJsonObject(schema.properties)) return withoutNulls(schema);
  const fields = Object.entries(schema.properties).map(([name, field]) => [
    name,
    isJsonObject(field) ? withoutNulls(field, (key) => key !== 'default' && key !== 'const') : field,
  ]);
  return { ...withoutNulls(schema), properties: Object.fromEntries(fields) };
}

/** Whether the caller of a toolset refused the question, in place of answering it. */
export function refusalIn(answer: Json | undefined): 'decline' | 'cancel' | undefined {
  const action = isJsonObject(answer) ? answer[REFUSAL_FIELD] : undefined;
  return action === 'decline' || action === 'cancel' ? action : undefined;
}

export function accepted(answer: Json | undefined, schema: Json | undefined): JsonObject {
  const action = refusalIn(answer);
  return action ? { action } : { action: 'accept', content: numbersForSchema(answer ?? {}, schema) };
}
