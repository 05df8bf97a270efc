import { isJsonList, isJsonObject, type Json, type JsonObject, renameInExpressions } from '@belay/workflow-model';
import type { Point } from '../../diagram/layout.ts';
import { withField } from '../../schema-form/field-shape.ts';
import { CARD_SIZE, canConnect, type Graph, type GraphEdge, positionsOf, ROW_HEIGHT } from './graph-document.ts';

/** Clear of the edges and the buttons of an empty canvas. */
const FIRST_PLACE = { x: 120, y: 80 };

/** Applies an edit to the draft. Edits that name the same gesture are undone together. */
export type Change = (edit: (graph: Graph) => Graph, gesture?: string) => void;

export type Link = Pick<GraphEdge, 'source' | 'target'>;

export function setTop(graph: Graph, key: string, value: Json | undefined): Graph {
  return { ...graph, top: withField(graph.top, key, value) };
}

export function setFields(graph: Graph, id: string, changes: Readonly<Record<string, Json | undefined>>): Graph {
  const change = (fields: JsonObject) => Object.entries(changes).reduce((all, each) => withField(all, ...each), fields);
  return { ...graph, nodes: graph.nodes.map((node) => (node.id === id ? { id, fields: change(node.fields) } : node)) };
}

/** Writes every node's position. Otherwise a change of shape would move those that are laid out automatically. */
export function place(graph: Graph, moved: ReadonlyMap<string, Point> = new Map()): Graph {
  const positions = positionsOf(graph);
  const nodes = graph.nodes.map(({ id, fields }) => {
    const to = moved.get(id);
    const position = to ? { x: Math.round(to.x), y: Math.round(to.y) } : positions.get(id);
    return {
      id,
      fields: { ...fields, position: { ...(isJsonObject(fields.position) && fields.position), ...position } },
    };
  });
  return { ...graph, nodes };
}

export function freeId({ nodes }: Graph, wanted: string): string {
  const taken = new Set(['params', ...nodes.map(({ id }) => id)]);
  const stem = wanted.replace(/[^\p{L}\p{N}_-]+/gu, '_').slice(0, 100) || 'node';
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}_${count}`;
  return id;
}

/** A place that no card covers: under a node, or else under them all. */
export function freePlace(graph: Graph, under: string | undefined): Point {
  const positions = positionsOf(graph);
  const all = [...positions.values()];
  const above = positions.get(under ?? '') ?? all.toSorted((a, b) => b.y - a.y)[0];
  if (!above) return FIRST_PLACE;
  const spot = { x: above.x, y: above.y + ROW_HEIGHT };
  const covers = ({ x, y }: Point) => Math.abs(x - spot.x) < CARD_SIZE.width && Math.abs(y - spot.y) < CARD_SIZE.height;
  while (all.some(covers)) spot.x += CARD_SIZE.width + 32;
  return spot;
}

export function addNode(graph: Graph, id: string, fields: JsonObject, at: Point): Graph {
  const position = { x: Math.round(at.x), y: Math.round(at.y) };
  const node = { id, fields: { id, ...withField(fields, 'id', undefined), position } };
  return { ...graph, nodes: [...place(graph).nodes, node] };
}

export function connect(graph: Graph, { source, target }: Link, kept: JsonObject = {}): Graph {
  if (!canConnect(graph, source, target)) return graph;
  return { ...place(graph), edges: [...graph.edges, { source, target, fields: { ...kept, source, target } }] };
}

/** A node's edges go with it. */
export function remove(graph: Graph, ids: readonly string[], links: readonly Link[] = []): Graph {
  const isGone = ({ source, target }: Link) =>
    ids.includes(source) ||
    ids.includes(target) ||
    links.some((each) => each.source === source && each.target === target);
  return {
    ...graph,
    nodes: place(graph).nodes.filter(({ id }) => !ids.includes(id)),
    edges: graph.edges.filter((edge) => !isGone(edge)),
  };
}

/** Edges and references follow the node. */
export function renameNode(graph: Graph, from: string, to: string): Graph {
  const renamed = (id: string) => (id === from ? to : id);
  const ids = graph.nodes.map(({ id }) => id);
  const nodes = renameReferences(graph, from, to, ids, (text) => renameInExpressions(text, 'nodes', from, to)).map(
    ({ id, fields }) => (id === from ? { id: to, fields: { ...fields, id: to } } : { id, fields }),
  );
  const edges = graph.edges.map((edge) => {
    const link = { source: renamed(edge.source), target: renamed(edge.target) };
    return edge.source === from || edge.target === from ? { ...link, fields: { ...edge.fields, ...link } } : edge;
  });
  return { ...graph, nodes, edges };
}

export function renameInput(graph: Graph, from: string, to: string): Graph {
  const inputs = Object.entries(isJsonObject(graph.top.inputs) ? graph.top.inputs : {});
  const renamed = Object.fromEntries(inputs.map(([name, input]) => [name === from ? to : name, input]));
  return {
    ...setTop(graph, 'inputs', renamed),
    nodes: renameReferences(graph, `params.${from}`, `params.${to}`, [], (text) =>
      renameInExpressions(text, 'input', from, to),
    ),
  };
}

function renameReferences(
  { nodes }: Graph,
  from: string,
  to: string,
  ids: readonly string[],
  inExpressions: (text: string) => string,
): Graph['nodes'] {
  const names = (body: string, id: string) => body === id || body.startsWith(`${id}.`) || body.startsWith(`${id}[`);
  // An id may hold dots, and the longest one that fits is meant.
  const longer = ids.filter((id) => id.length > from.length);
  const follow = (value: Json): Json => {
    if (isJsonList(value)) return value.map(follow);
    if (isJsonObject(value)) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, follow(part)]));
    if (typeof value !== 'string') return value;
    return inExpressions(value).replace(/\$\$|\$\{([^}]*)\}/g, (whole, written: string | undefined) => {
      const body = written?.trim() ?? '';
      return names(body, from) && !longer.some((id) => names(body, id)) ? `\${${to}${body.slice(from.length)}}` : whole;
    });
  };
  const followCall = (call: JsonObject): JsonObject => ({
    ...call,
    ...(call.params !== undefined && { params: follow(call.params) }),
    ...(isJsonObject(call.compensate) && { compensate: followCall(call.compensate) }),
  });
  return nodes.map(({ id, fields }) => ({
    id,
    fields: followCall(fields),
  }));
}
