import type {
  Block,
  CallBlock,
  CallOptions,
  EachBlock,
  EndBlock,
  FlowBlock,
  FlowNode,
  GraphBlock,
  Plan,
  SetBlock,
  WaitBlock,
} from '@belay/workflow-model';
import { expressionOf } from './expressions.ts';

export function plan(root: Block, fields: Partial<Plan> = {}): Plan {
  return { format: 'graph', id: 'test', name: 'Test', inputs: [], env: [], root, ...fields };
}

export function call(id: string, values: unknown = {}, options: CallOptions = {}): CallBlock {
  const target = { kind: 'tool', server: 'tools', tool: id } as const;
  return { kind: 'call', id, step: id, target, arguments: expressionOf(values), options };
}

/** Sends the block's result to a variable. */
export function into<B extends Block>(output: string, block: B): B {
  return { ...block, output };
}

/** Each node leads to the one after it, unless it has its own `next`. */
export function flow(id: string, nodes: (Block | (Partial<FlowNode> & { block: Block }))[]): FlowBlock {
  return {
    kind: 'flow',
    id,
    nodes: nodes.map((node, slot) => ({
      next: slot + 1 < nodes.length ? [{ to: slot + 1 }] : [],
      ...('block' in node ? node : { block: node }),
    })),
  };
}

/** A node is a block, or a block followed by the ids of the nodes that it needs. */
export function graph(
  id: string,
  nodes: (Block | [Block, ...string[]])[],
  fields: Partial<GraphBlock> = {},
): GraphBlock {
  const listed = nodes.map((node): [Block, ...string[]] => (Array.isArray(node) ? node : [node]));
  const slots = new Map(listed.map(([block], slot) => [block.id, slot]));
  return {
    kind: 'graph',
    id,
    collect: 'map',
    nodes: listed.map(([block, ...needs]) => ({ block, needs: needs.map((need) => slots.get(need)!) })),
    ...fields,
  };
}

export function each(id: string, over: unknown, body: Block, fields: Partial<EachBlock> = {}): EachBlock {
  const defaults = { as: 'item', indexAs: 'index', max: 100, concurrency: 1 };
  return { kind: 'each', id, over: expressionOf(over), body, ...defaults, ...fields };
}

interface Awaited {
  readonly item?: 'approval' | 'input';
  readonly approvers?: unknown;
  readonly after?: unknown;
  readonly until?: unknown;
}

export function wait(id: string, { item, approvers, after, until }: Awaited): WaitBlock {
  const given = (value: unknown) => (value === undefined ? undefined : expressionOf(value));
  return {
    kind: 'wait',
    id,
    step: id,
    item: item && { kind: item, prompt: expressionOf(`${id}?`), approvers: given(approvers) },
    after: given(after),
    until: given(until),
  };
}

export function set(id: string, values: object, result?: unknown): SetBlock {
  return {
    kind: 'set',
    id,
    step: id,
    assignments: Object.entries(values).map(([name, value]) => [name, expressionOf(value)]),
    result: result === undefined ? undefined : expressionOf(result),
  };
}

export function end(id: string, value: unknown): EndBlock {
  return { kind: 'end', id, step: id, outcome: { kind: 'value', value: expressionOf(value) } };
}

export function fail(id: string, code: string, message: unknown = code): EndBlock {
  return { kind: 'end', id, step: id, outcome: { kind: 'failure', code, message: expressionOf(message) } };
}
