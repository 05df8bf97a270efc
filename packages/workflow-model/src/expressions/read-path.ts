import { isJsonList, isJsonObject, type Json, ownField, parseJson } from '../values/json.ts';
import { weigh } from '../values/weigh.ts';

export type PathResult =
  | { readonly found: true; readonly value: Json }
  /** `holder` is the value reached after `depth` segments, which lacks the next one. */
  | { readonly found: false; readonly holder: Json; readonly depth: number };

/** Follows field names and list indexes, and reads into text that holds JSON. */
export function readPath(start: Json, path: readonly string[], parse = parseJson): PathResult {
  let value = start;
  for (const [depth, segment] of path.entries()) {
    const holder = typeof value === 'string' ? contentOf(value, parse) : value;
    const next = readSegment(holder, segment);
    if (next === undefined) return { found: false, holder, depth };
    value = next;
  }
  return { found: true, value };
}

/**
 * The JSON that a text holds. JSON that nests too deeply is left as text, so that code which walks values can safely
 * recurse.
 */
export function contentOf(text: string, parse = parseJson): Json {
  const parsed = /^\s*[[{]/.test(text) ? parse(text) : undefined;
  return parsed !== undefined && Number.isFinite(weigh(parsed)) ? parsed : text;
}

/** The segments of `a.0.b`, or of `a[0].b`. */
export function splitPath(path: string): string[] {
  return path.replace(/\[(\d+)\]/g, '.$1').split('.');
}

function readSegment(holder: Json, segment: string): Json | undefined {
  if (isJsonList(holder)) return /^\d+$/.test(segment) ? holder[Number(segment)] : undefined;
  return isJsonObject(holder) ? ownField(holder, segment) : undefined;
}
