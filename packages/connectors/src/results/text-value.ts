import { quoteInexactNumbers } from '@belay/engine';
import { type Json, parseJson } from '@belay/workflow-model';

/** The value that the text holds as JSON, else the text. A number that would be rounded stays text. */
export function valueOfText(text: string): Json {
  const parsed = parseJson(text);
  if (parsed === undefined) return text;
  const exact = quoteInexactNumbers(text);
  return exact === text ? parsed : (parseJson(exact) ?? text);
}
