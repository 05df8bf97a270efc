import { didYouMean } from '../../diagnostics/suggest.ts';
import { listNames, quote, shorten } from '../../diagnostics/wording.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import type { Json } from '../../values/json.ts';
import type { Use } from './params.ts';
import { edgeSchema } from './schema.ts';
import { findCycles, findUnreachable, sortNodes } from './topology.ts';

export interface Edges {
  /** For each node, the nodes that it waits for, each with the index of the edge that says so. */
  readonly needs: readonly ReadonlyMap<number, number>[];
  /** False if an edge had an error. A node may then look unconnected only because that edge is missing. */
  readonly complete: boolean;
}

/** The nodes' ids by index. Undefined for a node whose id could not be read. */
type Ids = readonly (string | undefined)[];

const MOST_NAMED_IN_CYCLE = 20;

export function readEdges(
  checking: Checking,
  items: readonly Json[],
  indexes: ReadonlyMap<string, number>,
  nodeCount: number,
): Edges {
  const { document, report } = checking;
  const needs = Array.from({ length: nodeCount }, () => new Map<number, number>());
  let complete = true;
  for (const [index, item] of items.entries()) {
    if (report.isFull()) return { needs, complete: false };
    const edge = checkShape(checking, edgeSchema, item, ['edges', index]);
    const [source, target] = (['source', 'target'] as const).map((end) => {
      if (edge === undefined || indexes.has(edge[end])) return edge && indexes.get(edge[end]);
      report.error(document.locate(['edges', index, end]), {
        code: 'unknown_node',
        message: `The edge's ${end} is an unknown node, ${quote(edge[end])}.`,
        hint: didYouMean(edge[end], indexes.keys()) ?? `The nodes are: ${listNames([...indexes.keys()]) || 'none'}.`,
      });
      return undefined;
    });
    if (source === undefined || target === undefined) complete = false;
    else needs[target]?.set(source, index);
  }
  return { needs, complete };
}

export function checkStructure(checking: Checking, ids: Ids, edges: Edges, uses: readonly Use[]): void {
  const needs = edges.needs.map((sources) => [...sources.keys()]);
  const order = sortNodes(needs);
  for (const cycle of findCycles(needs, order)) reportCycle(checking, ids, edges, cycle);

  const indirect = uses.filter(({ source, target }) => !edges.needs[target]?.has(source));
  const unreachable = findUnreachable(needs, order, indirect);
  const reversed = unreachable.map((use) => ({ source: use.target, target: use.source, use }));
  const unrelated = new Set(findUnreachable(needs, order, reversed).map(({ use }) => use));
  for (const use of unreachable) {
    if (!checking.report.isFull()) reportUse(checking, ids, use, unrelated.has(use));
  }

  if (edges.complete && ids.length > 1) warnDisconnected(checking, ids, needs);
}

function reportCycle({ document, report }: Checking, ids: Ids, edges: Edges, cycle: readonly number[]): void {
  const names = cycle.map((node) => shorten(ids[node] ?? ''));
  const hidden = names.length - MOST_NAMED_IN_CYCLE;
  const shown = hidden > 0 ? [...names.slice(0, MOST_NAMED_IN_CYCLE), `(${hidden} more)`] : names;
  const closingEdge = edges.needs[cycle[0] ?? 0]?.get(cycle.at(-1) ?? 0) ?? 0;
  report.error(document.locate(['edges', closingEdge]), {
    code: 'cycle',
    message: `The edges form a cycle: ${[...shown, names[0]].join(' -> ')}.`,
    hint: 'Remove one of these edges.',
  });
}

function reportUse({ document, report }: Checking, ids: Ids, use: Use, edgeWouldHelp: boolean): void {
  const source = quote(ids[use.source] ?? '');
  const target = quote(ids[use.target] ?? '');
  const isOwn = use.source === use.target;
  report.error(document.locateInText(use.path, use.offset), {
    code: 'not_an_ancestor',
    message: isOwn
      ? `Node ${target} refers to its own result.`
      : `Node ${target} refers to ${source}, which is not an ancestor: no edges make it finish first.`,
    hint:
      edgeWouldHelp && !isOwn
        ? `Add the edge {"source": ${source}, "target": ${target}}.`
        : `Refer to a node that runs before ${target}; an edge from ${source} would make a cycle.`,
  });
}

function warnDisconnected({ document, report }: Checking, ids: Ids, needs: readonly (readonly number[])[]): void {
  const sources = new Set(needs.flat());
  const seen = new Set<string>();
  for (const [index, id] of ids.entries()) {
    if (id === undefined || seen.has(id)) continue;
    seen.add(id);
    if (sources.has(index) || needs[index]?.length || report.isFull('warning')) continue;
    report.warn(document.locate(['nodes', index, 'id']), {
      code: 'disconnected_node',
      message: `Node ${quote(id)} is not connected to any other, so it starts at once.`,
      hint: 'Add an edge if it should wait for another node.',
    });
  }
}
