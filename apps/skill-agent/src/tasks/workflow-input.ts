import { type CallableWorkflow, isFilePart } from '@belay/runtime';
import { BelayError, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import type { TaskMessage } from './task-message.ts';

/** The input of a workflow that is called as an agent of its own: data parts are inputs, and so are the text and files. */
export function inputOf(workflow: CallableWorkflow, { parts }: TaskMessage): JsonObject {
  const input = new Map<string, Json>();
  const give = (name: string, value: Json) => {
    if (input.has(name)) throw invalid(`The message gives the input ${JSON.stringify(name.slice(0, 100))} twice.`);
    input.set(name, value);
  };
  for (const [index, part] of parts.entries()) {
    if (!('data' in part)) continue;
    if (!isJsonObject(part.data)) throw invalid(`The data of message.parts[${index}] must be an object of inputs.`);
    for (const [name, value] of Object.entries(part.data)) give(name, value);
  }
  const texts = parts.flatMap((part) => ('text' in part ? [part.text] : []));
  const name = textInputOf(workflow);
  if (texts.length > 0) give(input.has(name) ? 'message' : name, texts.join('\n'));
  const files = parts.filter(isFilePart);
  if (files.length > 0) give('files', files);
  return Object.fromEntries(input);
}

function textInputOf({ inputSchema: { properties, required }, takesJob }: CallableWorkflow): string {
  if (Object.hasOwn(properties, 'message')) return 'message';
  const ofType = (type: string | undefined) =>
    required.filter((name) => !(takesJob && name === 'job') && properties[name]?.type === type);
  // An input with no type takes text too.
  const [only, ...others] = ofType('string').length > 0 ? ofType('string') : ofType(undefined);
  return only !== undefined && others.length === 0 ? only : 'message';
}

function invalid(message: string): BelayError {
  return new BelayError('invalid_input', message);
}
