import { expect, test } from 'vitest';
import { checkTools, compileWorkflow } from '../index.ts';

const stepWith = (rule, type = 'type: mcp, server: shop, tool: pay') =>
  compileWorkflow(`name: Pay\nsteps:\n  - { id: pay, ${type},\n      ${rule} }`);

test.each([
  ['reconcil: { tool: list, happened: "true" }', 'Did you mean "reconcile"'],
  ['reconcile: { tool: list, happened: "true", retry_afer: 3 }', 'retry_after'],
  ['reconcile: { tool: list }', 'happened'],
  ['reconcile: { tool: list, happened: reslt.ok }', 'result'],
  ['reconcile: { tool: list, happened: "true", arguments: { a: "${{ result.a }}" } }', 'result'],
  ['reconcile: { tool: list, happened: "true", arguments: { a: $input.a } }', 'plain text'],
  ['reconcile: { tool: list, happened: "true", arguments: { a: args.a } }', 'plain text'],
  ['reconcile: { tool: list, happened: "true", arguments: [1] }', 'mapping'],
])('%s is an error on its line', (rule, words) => {
  const found = stepWith(rule).errors.map(({ line, message, hint }) => [line, `${message} ${hint}`]);
  expect(found).toEqual([[4, expect.stringContaining(words)]]);
});

test("an agent's rule must name a server", () => {
  const { errors } = stepWith('reconcile: { tool: list, happened: result }', 'type: a2a, agent: bank, message: Pay');
  expect(errors).toMatchObject([{ code: 'missing_key' }]);
});

test.each([
  ['list', []],
  ['lists', ['unknown_tool']],
  ['pay', ['unsafe_probe']],
])('the probe %s gives the problems %j', (tool, codes) => {
  const tools = ['pay', 'list'].map((name) => ({ name, inputSchema: {}, isRepeatable: name === 'list' }));
  const { plan } = stepWith(`reconcile: { tool: ${tool}, happened: result }`);
  const { errors, warnings } = checkTools(plan, new Map([['shop', { status: 'up', tools }]]));
  expect([...errors, ...warnings].map(({ code, line }) => [code, line])).toEqual(codes.map((code) => [code, 4]));
});
