import type { Block, CallOptions, Expression, Json, JsonObject, Plan } from '@belay/workflow-model';

export const literal = (value: Json): Expression => ({ kind: 'literal', value });

export function planOf(root: Block, env: string[] = []): Plan {
  return { format: 'graph', id: 'test', name: 'Test', inputs: [], env, root };
}

/** A call to the ledger, labelled with its id. */
export function call(id: string, values: JsonObject = {}, tool = 'effect', options: CallOptions = {}) {
  const target = { kind: 'tool', server: 'ledger', tool } as const;
  return { kind: 'call', id, step: id, target, arguments: literal({ label: id, ...values }), options } as const;
}

export function sleep(id: string, seconds: number): Block {
  return { kind: 'wait', id, step: id, after: literal(seconds) };
}

export function ask(id: string, timeoutSeconds?: number): Block {
  const after = timeoutSeconds === undefined ? undefined : literal(timeoutSeconds);
  return { kind: 'wait', id, step: id, item: { kind: 'input', prompt: literal('Well?') }, after };
}

export function sequence(...blocks: Block[]): Block {
  const nodes = blocks.map((block, index) => ({ block, next: index + 1 < blocks.length ? [{ to: index + 1 }] : [] }));
  return { kind: 'flow', id: '', nodes };
}

export function together(blocks: Block[], quorum?: number): Block {
  return { kind: 'graph', id: 'all', collect: 'map', quorum, nodes: blocks.map((block) => ({ block, needs: [] })) };
}

export function forever(block: Block): Block {
  return { kind: 'flow', id: '', nodes: [{ block, next: [{ to: 0 }] }] };
}
