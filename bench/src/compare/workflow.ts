import type { Shape } from './job.ts';

/** A chain as a steps workflow, and a fan-out as a graph. The output of either has the last answer at `last`. */
export function workflowOf({ kind, tool, calls }: Shape) {
  const name = `${kind}-${tool}-${calls}`;
  const ids = Array.from({ length: calls }, (_, n) => `n${n}`);
  if (kind === 'chain') {
    const steps = ids.map((id, n) => ({
      id,
      type: 'mcp',
      server: 'tools',
      tool,
      arguments: { value: n === 0 ? '$input.value' : '$latest.value' },
      output: 'latest',
      next: ids[n + 1] ?? 'done',
    }));
    return { name, steps: [...steps, { id: 'done', type: 'end', result: { last: '$latest' } }] };
  }
  const node = { type: 'mcp_call', mcp_server: 'tools' };
  const join = {
    ...node,
    id: 'last',
    tool: 'sum',
    params: { values: ['params', ...ids].map((id) => `\${${id}.value}`) },
  };
  return {
    name,
    nodes: [...ids.map((id, value) => ({ ...node, id, tool, params: { value } })), join],
    edges: ids.map((source) => ({ source, target: 'last' })),
  };
}
