import { quoteInexactNumbers } from '@belay/engine';
import { type Json, parseJson } from '@belay/workflow-model';

/** The value that the text holds as JSON, else the text. */
export function valueOfText(text: string): Json {
  const value = parseExactly(text);
  return value === undefined ? text : value;
}

/** Undefined if the text is not JSON. A number that would be rounded stays text. */
export function parseExactly(text: string): Json | undefined {
  const parsed = parseJson(text);
  if (parsed === undefined) return undefined;
  const exact = quoteInexactNumbers(text);
  return exact === text ? parsed : (parseJson(exact) ?? text);
}
