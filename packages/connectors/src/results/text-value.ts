import { type Json, parseJson } from '@belay/workflow-model';

/** The value that the text holds as JSON, else the text. */
export function valueOfText(text: string): Json {
  const value = parseJson(text);
  return value === undefined ? text : value;
}
