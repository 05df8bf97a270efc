import { expect, test } from 'vitest';
import { compileWorkflow } from './compile-workflow.ts';

const step = (undo) =>
  `name: T\nsteps:\n  - id: a\n    type: mcp\n    server: shop\n    tool: hold\n    compensate: ${undo}\n`;
const node = (undo) => `name: T\nnodes:\n  - id: a\n    mcp_server: shop\n    tool: hold\n    compensate: ${undo}\n`;

test.each([
  step('{tool: free, retries: 2, arguments: {id: $result.id, n: "${{ args.n }}"}}'),
  node('{tool: free, retries: 2, params: {id: "${result.id}", own: "${a.id}", n: "${{ args.n }}"}}'),
])("a compensation has its step's keys, and its server by default", (source) => {
  const { plan, errors } = compileWorkflow(source, { strict: true });
  expect(errors).toEqual([]);
  expect(plan.root.nodes[0].block.compensate).toMatchObject({
    step: 'a:undo',
    target: { server: 'shop', tool: 'free' },
    options: { retries: 2 },
  });
});

test("a variable that only a compensation reads is among the plan's secrets", () => {
  expect(compileWorkflow(node('{tool: free, params: {t: "${env:TOKEN}"}}')).plan.env).toEqual(['TOKEN']);
});

test.each([
  [step('free'), 7],
  [step('{arguments: {}}'), 7],
  [step('{tool: free, argumnts: {}}'), 7],
  [step('{tool: free, compensate: {tool: hold}}'), 7],
  [step('{tool: free, arguments: {id: "${{ reslt.id }}"}}'), 7],
  [node('{tool: free, arguments: {}}'), 6],
  [node('{tool: free, params: {id: "${{ reslt.id }}"}}'), 6],
  ['name: T\nsteps:\n  - {id: a, type: assign, set: {x: 1}, compensate: {tool: free}}', 3],
])('a compensation that cannot work is refused at its line: %s', (source, line) => {
  expect(compileWorkflow(source).errors).toMatchObject([{ line }]);
});

test.each([
  [step('free'), 'compensate: { tool: '],
  [node('free'), 'compensate: { tool: '],
  [step('{tool: free, reconcile: find}'), 'reconcile: { tool: '],
  [`concurrency: 1\n${step('{tool: free}')}`, 'concurrency: { limit: 1 }'],
])('a single value in place of a mapping gets an example: %s', (source, example) => {
  expect(compileWorkflow(source).errors).toMatchObject([{ hint: expect.stringContaining(example) }]);
});
