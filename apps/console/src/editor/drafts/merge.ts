import { isJsonList, isJsonObject, type Json, jsonEquals, ownField, readDocument } from '@belay/workflow-model';
import { diff3Merge } from 'node-diff3';
import { identityOf } from '../rewrite/align.ts';
import { commentsOf, rewrite } from '../rewrite/rewrite.ts';

const CLASH = Symbol('clash');

type Part = Json | undefined;

/** Both sides' changes to a text, or null if they clash. */
export function mergeTexts(mine: string, base: string, theirs: string): string | null {
  const regions = diff3Merge(mine.split('\n'), base.split('\n'), theirs.split('\n'), { excludeFalseConflicts: true });
  if (!regions.some(({ conflict }) => conflict)) return regions.flatMap(({ ok = [] }) => ok).join('\n');
  // If lines conflict, merge the parsed values instead. Two people who each add a node change the same lines, but not
  // the same value.
  const [my, old, their] = [mine, base, theirs].map((text) => readDocument(text).document?.value);
  if (!my || !old || !their) return null;
  const merged = merge(my, old, their, []);
  if (merged === CLASH || merged === undefined) return null;
  const { source } = rewrite(theirs, their, merged);
  const accounted = new Set([...commentsOf(base), ...commentsOf(source)]);
  return [...commentsOf(mine), ...commentsOf(theirs)].every((comment) => accounted.has(comment)) ? source : null;
}

function merge(mine: Part, base: Part, theirs: Part, path: readonly string[]): Part | typeof CLASH {
  if (jsonEquals(mine, base) || jsonEquals(mine, theirs)) return theirs;
  if (jsonEquals(theirs, base)) return mine;
  const isInGraph = path[0] === 'nodes' || path[0] === 'edges';
  // A node's position never conflicts: the local one wins.
  if (isInGraph && path.length === 3 && path[2] === 'position') return mine;
  if (isInGraph && path.length === 1) {
    const [my, old, their] = [mine, base, theirs].map(byIdentity);
    const merged = my && old && their && mergeFields(my, old, their, path);
    return merged !== CLASH && isJsonObject(merged) ? Object.values(merged) : CLASH;
  }
  // If both sides added a node with the same id, those are different nodes and must not be merged.
  return isInGraph && path.length === 2 && base === undefined ? CLASH : mergeFields(mine, base, theirs, path);
}

function mergeFields(mine: Part, base: Part, theirs: Part, path: readonly string[]): Part | typeof CLASH {
  const old = base ?? {};
  if (!isJsonObject(mine) || !isJsonObject(old) || !isJsonObject(theirs)) return CLASH;
  const fields: [string, Json][] = [];
  for (const key of Object.keys({ ...theirs, ...mine })) {
    const part = merge(ownField(mine, key), ownField(old, key), ownField(theirs, key), [...path, key]);
    if (part === CLASH) return CLASH;
    if (part !== undefined) fields.push([key, part]);
  }
  return Object.fromEntries(fields);
}

/**
 * The list as an object keyed by each item's identity, or undefined if identities repeat. The `#` prefix keeps
 * JavaScript from reordering numeric ids.
 */
function byIdentity(list: Part = []): Json | undefined {
  if (!isJsonList(list)) return undefined;
  const items = new Map(list.map((item) => [`#${identityOf(item)}`, item]));
  return items.size === list.length ? Object.fromEntries(items) : undefined;
}
