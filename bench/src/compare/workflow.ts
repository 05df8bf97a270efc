import type { Shape } from './job.ts';

/** The shape as a graph workflow. Its final value is the result of the node `last`. */
export function workflowOf({ kind, tool, calls }: Shape) {
  const ids = Array.from({ length: calls }, (_, n) => (kind === 'chain' && n === calls - 1 ? 'last' : `n${n}`));
  const node = (id: string, params: object, name: string = tool) => ({
    id,
    type: 'mcp_call',
    mcp_server: 'tools',
    tool: name,
    params,
  });
  const valueOf = (id = 'params') => `\${${id}.value}`;
  const name = `${kind}-${tool}-${calls}`;
  if (kind === 'chain') {
    const nodes = ids.map((id, n) => node(id, { value: valueOf(ids[n - 1]) }));
    return { name, nodes, edges: ids.slice(1).map((target, n) => ({ source: ids[n], target })) };
  }
  const join = node('last', { values: ids.map((id) => valueOf(id)) }, 'sum');
  const nodes = [...ids.map((id) => node(id, { value: valueOf() })), join];
  return { name, nodes, edges: ids.map((source) => ({ source, target: 'last' })) };
}
