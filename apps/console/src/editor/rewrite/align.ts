import { isJsonObject, type Json } from '@belay/workflow-model';

/** What makes an item the same one after a change: a node's id, an edge's ends, or else all of it. */
export function identityOf(item: Json | undefined): string {
  if (!isJsonObject(item)) return JSON.stringify(item ?? null);
  return JSON.stringify(item.id ?? (item.source === undefined ? item : [item.source, item.target]));
}

/**
 * Matches the items of two lists. Gives what each old item has become (undefined if it was removed), and the items
 * added at the end.
 */
export function align(before: readonly Json[], after: readonly Json[]) {
  let next = 0;
  const fates = before.map((item, index) => {
    const isSpare = before.length - index > after.length - next;
    return isSpare && identityOf(item) !== identityOf(after[next]) ? undefined : after[next++];
  });
  return { fates, added: after.slice(next) };
}
