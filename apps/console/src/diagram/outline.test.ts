import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { layOut } from './layout.ts';
import { outlinePlan } from './outline.ts';

function linksOf(document: object) {
  const { plan, errors } = compileWorkflow(JSON.stringify(document));
  expect(errors).toEqual([]);
  const { edges } = outlinePlan(plan!);
  return edges.map(({ source, target, onError }) => `${source} ${onError ? '!' : '>'} ${target}`).toSorted();
}

const call = (id: string, more = {}) => ({ id, type: 'mcp', server: 's', tool: 't', ...more });

test("a graph's outline has the edges that were written", () => {
  const nodes = ['a', 'b', 'c'].map((id) => ({ id, type: 'mcp_call', mcp_server: 's', tool: 't', params: {} }));
  const edges = ['b', 'c'].map((target) => ({ source: 'a', target }));
  expect(linksOf({ name: 'Fan', nodes, edges })).toEqual(['a > b', 'a > c']);
});

test('steps keep their jumps back and their error routes', () => {
  const routes = JSON.parse('[{"when": {"field": "input.again", "op": "eq", "value": true}, "then": "pay"}]');
  const steps = [
    call('pay', { next: 'check', on_error: 'undo' }),
    { id: 'check', type: 'router', routes, default: 'done' },
    call('undo', { next: 'done' }),
    { id: 'done', type: 'end' },
  ];
  expect(linksOf({ id: 'pay', name: 'Pay', inputs: { again: {} }, steps })).toEqual([
    'check > done',
    'check > pay',
    'pay ! undo',
    'pay > check',
    'undo > done',
  ]);
});

test("a guide's dangerous calls are marked, and its judgements are not put down to a model", () => {
  const steps = [{ tool: 'ci-build' }, { action: 'evaluate' }, { tool: 'ci-deploy', dangerous: true }];
  const { plan } = compileWorkflow(JSON.stringify({ name: 'Ship', jobs: { ship: { steps } } }));
  expect(outlinePlan(plan!).nodes.map(({ detail }) => detail)).toEqual([
    'ci-build',
    'Judgement',
    'Dangerous: ci-deploy',
  ]);
});

test('a layout takes any text as an id, and puts a node below the one that leads to it', () => {
  const { positions, routes } = layOut(['__proto__', 'constructor'], [{ source: '__proto__', target: 'constructor' }], {
    width: 10,
    height: 10,
  });
  expect(positions.get('constructor')!.y).toBeGreaterThan(positions.get('__proto__')!.y + 10);
  expect(routes.flat().length).toBeGreaterThan(1);
});

test('a fail step leads to its own on_error, or to that of the loop around it', () => {
  const { plan } = compileWorkflow(`name: F
steps:
  - { id: each, type: loop, over: [1], do: [{ id: inner, type: fail }], on_error: own }
  - { id: own, type: fail, on_error: last }
  - { id: last, type: fail }
`);
  expect(outlinePlan(plan).edges).toEqual([
    { source: 'each', target: 'inner', onError: false },
    { source: 'own', target: 'last', onError: true },
    { source: 'inner', target: 'own', onError: true },
  ]);
});
