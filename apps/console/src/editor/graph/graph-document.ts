import { isJsonList, isJsonObject, type Json, type JsonObject, readDocument } from '@belay/workflow-model';
import { layOut, type Point } from '../../diagram/layout.ts';

export const CARD_SIZE = { width: 224, height: 56 };
/** Room under a card for its first problem. */
export const ROW_HEIGHT = CARD_SIZE.height + 64;

export interface GraphNode {
  readonly id: string;
  readonly fields: JsonObject;
}

export interface GraphEdge {
  readonly source: string;
  readonly target: string;
  readonly fields: JsonObject;
}

/** A view of a document. `top` and each `fields` are as written, so what the editor does not know of is kept. */
export interface Graph {
  readonly top: JsonObject;
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

export function wordOf(value: Json | undefined): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

/** Null unless the nodes can be told apart, which the canvas needs. Any other fault is shown on it. */
export function readGraph(source: string): Graph | null {
  const top = readDocument(source).document?.value;
  if (!isJsonObject(top)) return null;
  const listOf = (value: Json | undefined) => (isJsonList(value) ? value : value == null ? [] : [value]);
  const [nodes, edges] = [listOf(top.nodes), listOf(top.edges)];
  if (!nodes.every(isJsonObject) || !edges.every(isJsonObject)) return null;
  const ids = new Set(nodes.map(({ id }) => wordOf(id)));
  if (ids.has('') || ids.size < nodes.length) return null;
  return {
    top,
    nodes: nodes.map((fields) => ({ id: wordOf(fields.id), fields })),
    edges: edges.map((fields) => ({ source: wordOf(fields.source), target: wordOf(fields.target), fields })),
  };
}

export function writeGraph({ top, nodes, edges }: Graph): JsonObject {
  return {
    ...top,
    nodes: nodes.map(({ fields }) => fields),
    ...((edges.length > 0 || top.edges != null) && { edges: edges.map(({ fields }) => fields) }),
  };
}

export const isAgentCall = ({ fields }: GraphNode) => wordOf(fields.type).toLowerCase() === 'a2a_call';

export function describeCall(node: GraphNode): string {
  const { mcp_server: server, tool, agent, skill } = node.fields;
  const parts = isAgentCall(node) ? [wordOf(agent) || 'A2A agent', wordOf(skill)] : [wordOf(server), wordOf(tool)];
  return parts.filter(Boolean).join(' · ');
}

/** The nodes that finish before this one, nearest first. */
export function ancestorsOf({ edges }: Graph, id: string): Set<string> {
  const into = Map.groupBy(edges, ({ target }) => target);
  const found = new Set([id]);
  for (const each of found) for (const { source } of into.get(each) ?? []) found.add(source);
  found.delete(id);
  return found;
}

export function canConnect(graph: Graph, source: string, target: string): boolean {
  const isThere = graph.edges.some((edge) => edge.source === source && edge.target === target);
  return source !== target && !isThere && !ancestorsOf(graph, source).has(target);
}

function writtenPosition({ fields: { position } }: GraphNode): Point | undefined {
  const { x, y } = isJsonObject(position) ? position : {};
  return typeof x === 'number' && typeof y === 'number' ? { x, y } : undefined;
}

let lastLayout: { readonly shape: string; readonly positions: ReadonlyMap<string, Point> } | undefined;

/** Lays the graph out. The last layout is cached, since the graph is parsed again on every keystroke in a form. */
export function arrange(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): ReadonlyMap<string, Point> {
  const ids = nodes.map(({ id }) => id);
  const shape = JSON.stringify([ids, edges.map(({ source, target }) => [source, target])]);
  if (lastLayout?.shape !== shape)
    lastLayout = { shape, positions: layOut(ids, edges, { ...CARD_SIZE, height: ROW_HEIGHT - 44 }).positions };
  return lastLayout.positions;
}

/** Nodes that name no position are laid out to the right of those that do. */
export function positionsOf({ nodes, edges }: Graph): Map<string, Point> {
  const positions = new Map<string, Point>();
  for (const node of nodes) {
    const position = writtenPosition(node);
    if (position) positions.set(node.id, position);
  }
  const loose = nodes.filter(({ id }) => !positions.has(id));
  const left = [...positions.values()].reduce((most, { x }) => Math.max(most, x + CARD_SIZE.width + 48), 0);
  if (loose.length > 0) for (const [id, { x, y }] of arrange(loose, edges)) positions.set(id, { x: x + left, y });
  return positions;
}
