import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCycles, findUnreachable, sortNodes } from './topology.ts';

const NODES = [...Array.from({ length: 80 }).keys()];
const pairs = fc.array(fc.record({ source: fc.nat(79), target: fc.nat(79) }), { maxLength: 300, size: 'max' });

function needsOf(edges: readonly { source: number; target: number }[]): number[][] {
  return NODES.map((node) => [...new Set(edges.filter((edge) => edge.target === node).map((edge) => edge.source))]);
}

test('the sweep finds the same ancestors as a plain search', async () => {
  const property = fc.property(pairs, pairs, (edges, asked) => {
    const needs = needsOf(edges.filter(({ source, target }) => source > target));
    const expected = asked.filter(({ source, target }) => {
      const ancestors = new Set(needs[target]);
      for (const node of ancestors) for (const next of needs[node] ?? []) ancestors.add(next);
      return !ancestors.has(source);
    });
    const found = new Set(findUnreachable(needs, sortNodes(needs), asked));
    expect(asked.filter((pair) => found.has(pair))).toEqual(expected);
  });
  await fc.assert(property, { seed: 6 });
});

test('a graph that cannot be sorted has a cycle, and each one follows real edges', async () => {
  const property = fc.property(pairs, (edges) => {
    const needs = needsOf(edges);
    const order = sortNodes(needs);
    const cycles = findCycles(needs, order);
    expect(cycles.length > 0).toBe(order.length < NODES.length);
    for (const cycle of cycles) {
      expect(cycle.every((node, index) => needs[node]?.includes(cycle.at(index - 1) ?? -1))).toBe(true);
    }
  });
  await fc.assert(property, { seed: 7 });
});
