import { type Json, jsonEquals, looksLikeJson, readDocument, toYaml } from '@belay/workflow-model';
import { jsonComments, patchJson } from './patch-json.ts';
import { patchYaml, yamlComments } from './patch-yaml.ts';

export interface Rewritten {
  readonly source: string;
  /** The comments that the old text has and the new one lacks. */
  readonly lostComments: readonly string[];
}

export const toJsonText = (value: Json) => `${JSON.stringify(value, null, 2)}\n`;

/**
 * Edits `text`, which parses to `before`, so that it parses to `after`, and stays JSON or YAML. A patch is used only if
 * parsing it gives `after`.
 */
export function rewrite(text: string, before: Json, after: Json): Rewritten {
  if (jsonEquals(before, after)) return { source: text, lostComments: [] };
  if (text === toJsonText(before)) return { source: toJsonText(after), lostComments: [] };
  const isJson = looksLikeJson(text);
  const patched = isJson
    ? checked(after, () => patchJson(text, before, after))
    : (checked(after, () => patchYaml(text, before, after, false)) ??
      checked(after, () => patchYaml(text, before, after, true)));
  const source = patched ?? (isJson ? toJsonText(after) : toYaml(after));

  const had = commentsOf(text);
  const left = had.length > 0 ? Map.groupBy(commentsOf(source), (each) => each) : undefined;
  return { source, lostComments: had.filter((each) => left?.get(each)?.pop() === undefined) };
}

export function commentsOf(text: string): string[] {
  return (looksLikeJson(text) ? jsonComments(text) : yamlComments(text)).map((each) => each.trim());
}

function checked(wanted: Json, patch: () => string): string | undefined {
  try {
    const text = patch();
    return jsonEquals(readDocument(text).document?.value, wanted) ? text : undefined;
  } catch {
    // The text could not be patched, as when a YAML alias has lost its anchor.
    return undefined;
  }
}
