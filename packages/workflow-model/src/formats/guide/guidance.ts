import { didYouMean } from '../../diagnostics/suggest.ts';
import { quote } from '../../diagnostics/wording.ts';
import { asList } from '../../shape/coerce.ts';
import type { Json, JsonObject } from '../../values/json.ts';

/** The sections with a fixed shape, in the order of the Markdown. The free-form ones come before `settings`. */
export const SECTION_KEYS = [
  'overview',
  'tool_guide',
  'best_practices',
  'warnings',
  'jobs',
  'examples',
  'anti_patterns',
  'settings',
] as const;

/** People and models name a section by its key or by its heading. */
export function sectionKey(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/**
 * Picks the named sections out of `texts`. Unknown names are noted in the text, and the result is an error only if no
 * name was found.
 */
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
