import { describe, expect, test } from 'vitest';
import { listBlocks } from '../../plan/walk.ts';
import { compileWorkflow } from '../compile-workflow.ts';

const node = (id: string, rest: object = {}) => ({ id, type: 'mcp_call', mcp_server: 's', tool: 't', ...rest });
const reads = (id: string, text: string) => node(id, { params: { v: text } });

function compile(nodes: readonly unknown[], ...edges: string[]) {
  const links = edges.map((edge) => ({ source: edge.split('>')[0], target: edge.split('>')[1] }));
  return compileWorkflow(JSON.stringify({ name: 'x', nodes, edges: links }, null, 1));
}

function lastCall({ plan }: ReturnType<typeof compileWorkflow>) {
  return plan && listBlocks(plan.root).findLast((block) => block.kind === 'call');
}

test('a graph becomes one graph block of calls, each needing another once', () => {
  const { plan, warnings } = compile([node('b', { position: { x: 1, y: 2 } }), node('a')], 'a>b', 'a>b');
  expect(warnings).toEqual([]);
  expect(plan?.root).toMatchObject({
    kind: 'graph',
    id: '',
    collect: 'map',
    nodes: [
      {
        needs: [1],
        block: { id: 'b', step: 'b', position: { line: 4, column: 3 }, target: { server: 's', tool: 't' } },
      },
      { needs: [], block: { arguments: { kind: 'literal', value: {} } } },
    ],
  });
});

describe('references', () => {
  const from = (id: string, ...path: string[]) => ({ root: { kind: 'node', id }, path, missing: 'error' });

  test.each([
    ['${a-1}', from('a-1')],
    ['${a-1.x.0.y}', from('a-1', 'x', '0', 'y')],
    ['${ a-1.x[0] }', from('a-1', 'x', '0')],
    ['${шаг.2.x}', from('шаг.2', 'x')],
    ['${params.x}', { root: { kind: 'input' }, path: ['x'] }],
    ['${env:TOKEN}', { kind: 'env', name: 'TOKEN' }],
    ['$$${a-1}!', { kind: 'text', parts: [{ value: '$' }, from('a-1'), { value: '!' }] }],
  ])('%s compiles', (text, expression) => {
    const result = compile([node('a-1'), node('шаг.2'), reads('z', text)], 'a-1>шаг.2', 'шаг.2>z');
    expect(lastCall(result)?.arguments).toMatchObject({ kind: 'object', fields: [['v', expression]] });
  });

  test('constant params fold to one literal, with escapes resolved and __proto__ kept', () => {
    const result = compileWorkflow(
      'name: x\nnodes: {id: a, mcp_server: s, tool: t, params: {__proto__: ["$${a} $5"]}}',
    );
    expect(JSON.stringify(lastCall(result)?.arguments)).toBe('{"kind":"literal","value":{"__proto__":["${a} $5"]}}');
  });

  test('the plan lists each environment variable once', () => {
    expect(compile([reads('a', '${env:A}${env:B}${env:A}')]).plan?.env).toEqual(['A', 'B']);
  });
});

test.each<[string, unknown[], string[], string, string]>([
  ['no nodes', [], [], 'empty_graph', 'no nodes'],
  ['a repeated id', [node('a'), node('a')], [], 'duplicate_id', 'line 5'],
  ['a node named params', [node('params')], [], 'reserved_id', 'Rename'],
  ['an edge to nowhere', [node('a'), node('fetch')], ['a>fecth'], 'unknown_node', 'Did you mean "fetch"?'],
  ['a cycle', [node('a'), node('b'), node('c')], ['a>b', 'b>c', 'c>a'], 'cycle', 'a -> b -> c -> a'],
  ['an edge to itself', [node('a')], ['a>a'], 'cycle', 'a -> a'],
  [
    'a reference to a sibling',
    [node('a'), reads('b', '${a}')],
    [],
    'not_an_ancestor',
    '{"source": "a", "target": "b"}',
  ],
  ['a reference to a later node', [reads('a', '${b}'), node('b')], ['a>b'], 'not_an_ancestor', 'would make a cycle'],
  ['a reference to itself', [reads('a', '${a}')], [], 'not_an_ancestor', 'its own result'],
  ['a shell variable', [reads('a', '${HOME}')], [], 'unknown_node', '${env:HOME}'],
  ['an open reference', [reads('a', '${b')], [], 'bad_reference', 'closing'],
  ['an a2a_call with no agent', [{ id: 'a', type: 'a2a_call' }], [], 'missing_key', 'agent'],
  ['a missing tool', [node('a', { tool: null }), node('b')], ['a>b'], 'missing_key', '"tool"'],
  ['a bad duration', [node('a', { timeout: 'soon' })], [], 'bad_value', 'duration'],
  ['an unclear approval', [node('a', { requires_approval: 'maybe' })], [], 'bad_value', 'true or false'],
  ['params that are a list', [node('a', { params: [1] })], [], 'bad_value', 'mapping'],
])('%s is one error that says what to do', (_, nodes, edges, code, words) => {
  const { errors } = compile(nodes, ...edges);
  expect(errors).toMatchObject([{ code }]);
  expect(`${errors[0]?.message} ${errors[0]?.hint}`).toContain(words);
});

test('problems of every kind are reported at once', () => {
  const { errors } = compile([node('a', { retries: -1 }), { id: 'b' }, reads('c', '${nope}')], 'a>b', 'b>a');
  expect(errors.map(({ code }) => code)).toEqual(['bad_value', 'missing_key', 'missing_key', 'unknown_node', 'cycle']);
});

test('a flood of problems is cut short, with a notice', () => {
  const { errors } = compile(Array.from({ length: 5000 }, () => 1));
  expect(errors).toHaveLength(101);
  expect(errors.at(-1)?.code).toBe('too_many_problems');
});

test('a disconnected node is only a warning', () => {
  const { errors, warnings } = compile([node('a'), node('b'), node('c')], 'a>b');
  expect(errors).toEqual([]);
  expect(warnings).toMatchObject([{ code: 'disconnected_node', path: 'nodes[2].id' }]);
});

test('an unknown key is a warning with a suggestion, and an error when strict', () => {
  const source = '$schema: x\nschema_version: 1\nname: x\nnodes:\n  - {id: a, mcp_server: s, tool: t, retrys: 2}';
  const found = [{ code: 'unknown_key', line: 5, column: 37, hint: 'Did you mean "retries"?' }];
  expect(compileWorkflow(source)).toMatchObject({ errors: [], warnings: found });
  expect(compileWorkflow(source, { strict: true })).toMatchObject({ plan: null, errors: found, warnings: [] });
});

test('loose spellings mean what they say, and the definition keeps them', () => {
  const result = compileWorkflow(`
id: 1.10
name: 2026
description:
edges:
nodes:
  id: 007
  type: MCP_Call
  mcp_server: s
  tool: t
  params:
  timeout: 1h
  retries: "2"
  retry_delay: 0.5
  retry_backoff:
  repeatable: Yes
  requires_approval: no
  on_unknown: FAIL`);
  expect(result).toMatchObject({ warnings: [], plan: { id: '1.10', name: '2026' }, definition: { nodes: { id: 7 } } });
  expect(lastCall(result)?.id).toBe('007');
  expect(lastCall(result)?.options).toEqual({
    timeoutMs: 3_600_000,
    retries: 2,
    retryDelayMs: 500,
    repeatable: true,
    requiresApproval: false,
    onUnknown: 'fail',
  });
});

test('the longest allowed chain compiles, with every node reading the first', () => {
  const nodes = Array.from({ length: 20_000 }, (_, n) => (n === 0 ? node('n0') : reads(`n${n}`, '${n0}')));
  expect(compile(nodes, ...nodes.slice(1).map((_, n) => `n${n}>n${n + 1}`)).errors).toEqual([]);
});
