import { groupBy } from '../../values/group-by.ts';

/** For each node, the nodes that it waits for. Nothing here recurses, since a chain may be 20,000 long. */
export type Needs = readonly (readonly number[])[];

/**
 * A topological sort: each node comes after all that it needs. Nodes in a cycle, or that depend on one, are left out.
 */
export function sortNodes(needs: Needs): number[] {
  const followers = needs.map((): number[] => []);
  needs.forEach((sources, target) => {
    for (const source of sources) followers[source]?.push(target);
  });
  const waiting = needs.map((sources) => sources.length);
  const order = [...needs.keys()].filter((node) => waiting[node] === 0);
  for (const node of order) {
    for (const follower of followers[node] ?? []) {
      waiting[follower] = (waiting[follower] ?? 0) - 1;
      if (waiting[follower] === 0) order.push(follower);
    }
  }
  return order;
}

/**
 * Finds cycles that share no node, each listed in the direction of its edges. If `order` lacks any node, at least one
 * is found.
 */
export function findCycles(needs: Needs, order: readonly number[]): number[][] {
  if (order.length === needs.length) return [];
  const sorted = new Set(order);
  const visited = new Set(order);
  const cycles: number[][] = [];
  for (const start of needs.keys()) {
    const trail: number[] = [];
    let node: number | undefined = start;
    // Every unsorted node needs another, so walking backwards must come to one that was seen before.
    while (node !== undefined && !visited.has(node)) {
      visited.add(node);
      trail.push(node);
      node = needs[node]?.find((source) => !sorted.has(source));
    }
    const closing = node === undefined ? -1 : trail.indexOf(node);
    if (node !== undefined && closing >= 0) cycles.push([node, ...trail.slice(closing + 1).toReversed()]);
  }
  return cycles;
}

interface Pair {
  readonly source: number;
  readonly target: number;
}

const BATCH = 32;

/**
 * The pairs whose source is not an ancestor of their target. Targets that are not in `order` are skipped. For speed,
 * each pass follows 32 sources at once, one bit each, over only the part of `order` between those sources and their
 * targets.
 */
export function findUnreachable<P extends Pair>(needs: Needs, order: readonly number[], pairs: readonly P[]): P[] {
  if (pairs.length === 0) return [];
  const ranks = new Map(order.map((node, rank) => [node, rank]));
  const rankOf = (node: number): number => ranks.get(node) ?? order.length;
  const judged = pairs.filter((pair) => ranks.has(pair.target));
  const isForward = (pair: P): boolean => rankOf(pair.source) < rankOf(pair.target);
  const unreachable = judged.filter((pair) => !isForward(pair));
  const groups = [...groupBy(judged.filter(isForward), (pair) => rankOf(pair.source))].toSorted(([a], [b]) => a - b);
  const needsByRank = order.map((node) => (needs[node] ?? []).map(rankOf));
  const reached = new Int32Array(order.length);
  for (let start = 0; start < groups.length; start += BATCH) {
    const batch = groups.slice(start, start + BATCH);
    const first = batch[0]?.[0] ?? 0;
    let last = first;
    batch.forEach(([source, group], bit) => {
      reached[source] = 1 << bit;
      for (const pair of group) last = Math.max(last, rankOf(pair.target));
    });
    for (let rank = first; rank <= last; rank++) {
      let bits = reached[rank] ?? 0;
      for (const need of needsByRank[rank] ?? []) bits |= reached[need] ?? 0;
      reached[rank] = bits;
    }
    batch.forEach(([, group], bit) => {
      for (const pair of group) if (((reached[rankOf(pair.target)] ?? 0) & (1 << bit)) === 0) unreachable.push(pair);
    });
    reached.fill(0, first, last + 1);
  }
  return unreachable;
}
