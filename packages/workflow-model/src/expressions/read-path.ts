import { isJsonList, isJsonObject, type Json, ownField, parseJson } from '../values/json.ts';

export type PathResult =
  | { readonly found: true; readonly value: Json }
  /** `holder` is the value reached after `depth` segments, which lacks the next one. */
  | { readonly found: false; readonly holder: Json; readonly depth: number };

/** Follows field names and list indexes, and reads into text that holds JSON. */
export function readPath(start: Json, path: readonly string[]): PathResult {
  let value = start;
  for (const [depth, segment] of path.entries()) {
    const holder = typeof value === 'string' ? (parseJson(value) ?? value) : value;
    const next = readSegment(holder, segment);
    if (next === undefined) return { found: false, holder, depth };
    value = next;
  }
  return { found: true, value };
}

function readSegment(holder: Json, segment: string): Json | undefined {
  if (isJsonList(holder)) return /^\d+$/.test(segment) ? holder[Number(segment)] : undefined;
  return isJsonObject(holder) ? ownField(holder, segment) : undefined;
}
