import {
  type CatalogTool,
  describeType,
  isJsonList,
  isJsonObject,
  type Json,
  type ToolCatalog,
} from '@belay/workflow-model';
import { shapeOf } from '../../schema-form/field-shape.ts';
import { KINDS } from '../expressions/scope.ts';
import { ancestorsOf, type Graph, type GraphNode, wordOf } from './graph-document.ts';

const DEEPEST = 4;
const MOST_PER_NODE = 200;

export interface Reference {
  /** What goes between `${` and `}`. */
  readonly path: string;
  readonly detail: string;
}

export function toolOf({ fields }: GraphNode, catalog: ToolCatalog | undefined): CatalogTool | undefined {
  const server = catalog?.get(wordOf(fields.mcp_server));
  return server?.status === 'up' ? server.tools.find(({ name }) => name === wordOf(fields.tool)) : undefined;
}

/** What a node may read. Many tools have no output schema, so the fields of a trial run's results count too. */
export function referencesFor(
  graph: Graph,
  id: string,
  catalog: ToolCatalog | undefined,
  resultOf: (id: string) => Json | undefined,
): Reference[] {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const results = [...ancestorsOf(graph, id)].flatMap((ancestor) => {
    const node = nodes.get(ancestor);
    if (!node) return [];
    const schema = toolOf(node, catalog)?.outputSchema ?? null;
    const found = new Map<string, string>();
    const add = (path: string, detail: string) =>
      found.size < MOST_PER_NODE && !!found.set(path, found.get(path) ?? detail);
    addDeclared(ancestor, schema, schema, DEEPEST, add);
    addSeen(ancestor, resultOf(ancestor), DEEPEST, add);
    return [...found, [ancestor, 'the whole result'] as const].map(([path, detail]) => ({ path, detail }));
  });
  const inputs = Object.entries(isJsonObject(graph.top.inputs) ? graph.top.inputs : {}).map(([name, input]) => ({
    path: `params.${name}`,
    detail: (isJsonObject(input) && wordOf(input.description)) || "the run's input",
  }));
  return [...results, ...inputs];
}

/** False once there is no room for more. */
type Add = (path: string, detail: string) => boolean;

function addDeclared(path: string, schema: Json, root: Json, depth: number, add: Add): void {
  const shape = shapeOf(schema, root);
  const parts = shape.kind === 'object' ? shape.properties : shape.kind === 'list' ? { 0: shape.items } : {};
  for (const [name, part] of depth > 0 ? Object.entries(parts) : []) {
    const { description, kind } = shapeOf(part, root);
    if (add(`${path}.${name}`, description ?? KINDS[kind])) addDeclared(`${path}.${name}`, part, root, depth - 1, add);
  }
}

function addSeen(path: string, value: Json | undefined, depth: number, add: Add): void {
  const parts = isJsonList(value) ? value.slice(0, 1) : isJsonObject(value) ? value : {};
  for (const [name, part] of depth > 0 ? Object.entries<Json>(parts) : []) {
    if (add(`${path}.${name}`, `${describeType(part)} in the last run`))
      addSeen(`${path}.${name}`, part, depth - 1, add);
  }
}
