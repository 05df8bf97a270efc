import type { z } from 'zod';
import type { DocumentPath } from '../../diagnostics/report.ts';
import { quote } from '../../diagnostics/wording.ts';
import { literal, mapping } from '../../expressions/build.ts';
import type { CallBlock, GraphNode } from '../../plan/blocks.ts';
import type { Plan } from '../../plan/plan.ts';
import { type Checking, checkShape } from '../../shape/check-shape.ts';
import { asList } from '../../shape/coerce.ts';
import { later } from '../../shape/fields.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { compileCallOptions } from '../call-options.ts';
import { readCompensate, typeOfCompensate, undoHeader } from '../compensate.ts';
import { slugOf } from '../identifiers.ts';
import { compileInputs } from '../inputs.ts';
import { Peers } from '../peers.ts';
import { compileReconcile, traceProbeReads } from '../reconcile.ts';
import { runKeysLater } from '../run-keys.ts';
import { ParamsCompiler } from './params.ts';
import { checkStructure, readEdges } from './rules.ts';
import { agentNodeSchema, agentUndoSchema, graphSchema, nodeSchema, undoSchema } from './schema.ts';

/** Nodes and edges are checked one at a time, so that one broken node hides no problem of the others. */
const outlineSchema = graphSchema.extend({ nodes: later, edges: later, triggers: later, ...runKeysLater });

type WrittenNode = z.output<typeof nodeSchema | typeof agentNodeSchema>;
type WrittenCall = z.output<typeof undoSchema | typeof agentUndoSchema>;

interface Compiling {
  readonly checking: Checking;
  readonly params: ParamsCompiler;
  readonly peers: Peers;
}

export function compileGraph(checking: Checking): Plan {
  const { document, report } = checking;
  const top = isJsonObject(document.value) ? document.value : {};
  const outline = checkShape(checking, outlineSchema, top);

  const items = asList(top.nodes);
  if (items.length === 0) {
    const hint = 'Add a node with "id", "mcp_server" and "tool" under "nodes".';
    report.error(document.locate(['nodes']), { code: 'empty_graph', message: 'The graph has no nodes.', hint });
  }
  const written = items.map((item, index) => readNode(checking, item, index));
  const ids = items.map((item, index) => written[index]?.id ?? idOfBrokenNode(item));
  const indexes = indexIds(checking, ids);
  const edges = readEdges(checking, asList(top.edges), indexes, ids.length);

  const params = new ParamsCompiler(checking, indexes);
  const peers = new Peers();
  const nodes: GraphNode[] = [];
  for (const [index, item] of items.entries()) {
    const values = params.compile(paramsOf(item), index);
    const node = written[index];
    if (!node) continue;
    const block = compileNode({ checking, params, peers }, node, index, values);
    nodes.push({ block, needs: [...(edges.needs[index]?.keys() ?? [])] });
  }
  for (const read of params.reads) {
    const [source, step = ''] = [written[read.source], ids[read.target]];
    const sources = source && 'tool' in source ? [targetOf(source)] : [];
    checking.trace?.reads.push({
      step,
      at: read.path,
      written: read.written,
      offset: read.offset,
      sources,
      isCertain: true,
      path: read.fields,
    });
  }
  checkStructure(checking, ids, edges, params.uses);

  const name = outline?.name ?? '';
  return {
    format: 'graph',
    id: outline?.id ?? slugOf(name),
    name,
    ...(outline?.description ? { description: outline.description } : {}),
    inputs: compileInputs(checking, outline?.inputs),
    env: [...params.env],
    ...peers.needs,
    root: { kind: 'graph', id: '', nodes, collect: 'map' },
  };
}

function readNode(checking: Checking, item: Json, index: number): WrittenNode | undefined {
  if (checking.report.isFull()) return undefined;
  if (isJsonObject(item) && typeof item.type === 'string' && item.type.trim().toLowerCase() === 'a2a_call') {
    return checkShape(checking, agentNodeSchema, item, ['nodes', index]);
  }
  return checkShape(checking, nodeSchema, item, ['nodes', index]);
}

function indexIds({ document, report }: Checking, ids: readonly (string | undefined)[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (const [index, id] of ids.entries()) {
    if (id === undefined) continue;
    const first = indexes.get(id);
    if (first !== undefined) {
      const { line } = document.locate(['nodes', first, 'id']);
      report.error(document.locate(['nodes', index, 'id']), {
        code: 'duplicate_id',
        message: `Duplicate node id ${quote(id)}: it is already used on line ${line}.`,
        hint: 'Give each node an id of its own.',
      });
      continue;
    }
    indexes.set(id, index);
    if (id === 'params') {
      report.error(document.locate(['nodes', index, 'id']), {
        code: 'reserved_id',
        message: 'A node cannot be named "params", because ${params.name} means the input of the run.',
        hint: 'Rename the node.',
      });
    }
  }
  return indexes;
}

/** Compiles the call of a node, or of its `compensate`. `at` is the path of either. */
function compileCall(
  { checking, peers }: Compiling,
  node: WrittenCall,
  header: Pick<CallBlock, 'id' | 'step' | 'position'>,
  at: DocumentPath,
  values: CallBlock['arguments'],
): CallBlock {
  const { document } = checking;
  const call = {
    kind: 'call',
    ...header,
    options: {
      ...compileCallOptions(node),
      ...compileReconcile(checking, node.reconcile, at, 'agent' in node ? 'agent' : 'tool'),
    },
  } as const;
  if ('agent' in node) {
    peers.add(node.agent, document.locate([...at, 'agent']));
    const skill = node.skill !== undefined && { skill: literal(node.skill) };
    return { ...call, target: { kind: 'a2a', agent: node.agent }, arguments: mapping({ ...skill, input: values }) };
  }
  checking.trace?.calls.push({ step: header.step, target: targetOf(node), arguments: values, at: [...at, 'params'] });
  return {
    ...call,
    target: targetOf(node),
    arguments: values,
    sites: {
      server: document.locate([...at, 'mcp_server']),
      tool: document.locate([...at, 'tool']),
      arguments: document.locate([...at, 'params'], 'key'),
    },
  };
}

function compileNode(
  compiling: Compiling,
  node: WrittenNode,
  index: number,
  values: CallBlock['arguments'],
): CallBlock {
  const { checking, params } = compiling;
  const { id, compensate = null } = node;
  const { line, column } = checking.document.locate(['nodes', index]);
  const call = compileCall(compiling, node, { id, step: id, position: { line, column } }, ['nodes', index], values);
  traceProbeReads(checking, call, ['nodes', index]);
  if (compensate === null) return call;
  const at = ['nodes', index, 'compensate'];
  const type = typeOfCompensate(compensate) ?? node.type;
  const undo =
    type === 'a2a_call'
      ? readCompensate(checking, agentUndoSchema, compensate, at, 'agent' in node ? { type, agent: node.agent } : {})
      : readCompensate(checking, undoSchema, compensate, at, 'tool' in node ? { mcp_server: node.mcp_server } : {});
  const undoValues = params.compile(paramsOf(compensate), index, true);
  if (!undo) return call;
  const undoCall = compileCall(compiling, undo, undoHeader(checking, id, at), at, undoValues);
  traceProbeReads(checking, undoCall, at);
  return { ...call, compensate: undoCall };
}

function targetOf({ mcp_server: server, tool }: z.output<typeof undoSchema>) {
  return { kind: 'tool', server, tool } as const;
}

/**
 * The id of a node that has errors. It still counts as defined, so that edges and references to it are not reported
 * too.
 */
function idOfBrokenNode(item: Json): string | undefined {
  const id = isJsonObject(item) ? item.id : undefined;
  return typeof id === 'string' || typeof id === 'number' ? String(id).trim() : undefined;
}

function paramsOf(item: Json): JsonObject {
  return isJsonObject(item) && isJsonObject(item.params) ? item.params : {};
}
