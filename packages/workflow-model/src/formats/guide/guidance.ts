import { didYouMean } from '../../diagnostics/suggest.ts';
import { quote } from '../../diagnostics/wording.ts';
import { asList } from '../../shape/forgive.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { sectionKey } from './section-keys.ts';

/** Out of the sections' texts by key, those that are named. It is an error only if it holds no section. */
export function pickSections(texts: JsonObject, names: Json | undefined): { text: string; isError: boolean } {
  const sections = new Map(Object.entries(texts));
  const asked = [
    ...new Set(asList(names).map((name) => sectionKey(typeof name === 'string' ? name : JSON.stringify(name)))),
  ];
  const found = asked.map((key) => sections.get(key)).filter((text) => typeof text === 'string');
  const unknown = asked
    .filter((key) => !sections.has(key))
    .map((key) => `The guide has no section ${quote(key)}. ${didYouMean(key, sections.keys()) ?? ''}`.trim());
  const isComplete = found.length > 0 && unknown.length === 0;
  const choices = isComplete ? [] : [`The sections are ${[...sections.keys()].join(', ')}.`];
  return { text: [...found, ...unknown, ...choices].join('\n\n'), isError: found.length === 0 };
}
