import type { WorkItem } from '@belay/runtime';
import { BelayError, isJsonList, isJsonObject, type Json, type JsonObject, ownField } from '@belay/workflow-model';
import { type ElicitRequestFormParams, isSpecType } from '@modelcontextprotocol/server';
import { fromJsonText } from '../../answers/answer-form.ts';

type Field = ElicitRequestFormParams['requestedSchema']['properties'][string];

/**
 * An item with a longer message gets no form. A dialog might truncate it, and nobody should approve what they have not
 * seen in full.
 */
const LONGEST_MESSAGE = 20_000;

export interface ItemForm {
  readonly params: ElicitRequestFormParams;
  /** The work item's output, from what the user filled in. */
  readonly read: (content: JsonObject) => Json;
}

/** A form holds only flat fields of text, numbers and booleans. Any other value is typed in as JSON. */
export function formOf({ prompt, data, schema }: Pick<WorkItem, 'prompt' | 'data' | 'schema'>): ItemForm | null {
  const message = data === null ? prompt : `${prompt}\n\n${JSON.stringify(data, null, 2)}`;
  if (message.length > LONGEST_MESSAGE) return null;
  const declared = isJsonObject(schema) && (schema.type ?? 'object') === 'object' ? schema : {};
  const listed = isJsonObject(declared.properties) ? Object.entries(declared.properties) : [];
  const needed = isJsonList(declared.required) ? declared.required.filter((name) => typeof name === 'string') : [];
  const isFlat = listed.length > 0 && needed.every((name) => listed.some(([known]) => known === name));
  const required = isFlat ? needed : ['answer'];
  const fields = (isFlat ? listed : [['answer', schema] as const]).map(([name, part]) => ({ name, ...fieldOf(part) }));
  const properties = Object.fromEntries(fields.map(({ name, field }) => [name, field]));
  return {
    params: { mode: 'form', message, requestedSchema: { type: 'object', properties, required } },
    read(content) {
      const filled = fields.flatMap(({ name, read }): [string, Json][] => {
        const value = ownField(content, name);
        return value === undefined || (value === '' && !required.includes(name)) ? [] : [[name, read(value)]];
      });
      if (isFlat) return Object.fromEntries(filled);
      if (filled[0]) return filled[0][1];
      throw new BelayError('invalid_output', 'The form came back without an answer.');
    },
  };
}

/** A question that is an MCP form already, as its server asked it: with its defaults, formats and titled choices. */
export function serversForm({ kind, prompt, data, schema }: WorkItem): ItemForm | undefined {
  const params = { mode: 'form', message: prompt, requestedSchema: schema };
  const isForm = kind === 'input' && data === null && isSpecType.ElicitRequestFormParams(params);
  return isForm ? { params, read: asGiven } : undefined;
}

function fieldOf(schema: Json): { field: Field; read: (value: Json) => Json } {
  const given = isJsonObject(schema) ? schema : {};
  const { type, enum: choices, title, description } = given;
  const labels = {
    ...(typeof title === 'string' && { title }),
    ...(typeof description === 'string' && { description }),
  };
  if (isJsonList(choices) && choices.every((choice) => typeof choice === 'string'))
    return { field: { type: 'string', ...labels, enum: [...choices] }, read: asGiven };
  if (type === 'number' || type === 'integer') return { field: { type, ...labels }, read: asGiven };
  if (type === 'string') return { field: { type, ...labels }, read: asGiven };
  if (type === 'boolean') return { field: { type, ...labels }, read: asGiven };
  const takesAnything = Object.keys(given).every((key) => key === 'title' || key === 'description');
  const hint = takesAnything ? 'Text, or JSON.' : `JSON that fits ${JSON.stringify(given)}`;
  const field = { type: 'string', ...labels, description: `${labels.description ?? ''} ${hint}`.trim() } as const;
  return { field, read: fromJsonText };
}

function asGiven(value: Json): Json {
  return value;
}
