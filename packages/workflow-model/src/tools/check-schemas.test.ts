import { assert, expect, test } from 'vitest';
import { inspectWorkflow } from '../formats/inspect-workflow.ts';
import type { CatalogServer } from './catalog.ts';
import { checkSchemas } from './check-schemas.ts';

const text = { type: 'string' };
const inputSchema = { type: 'object', properties: { to: text, copies: { type: 'array', items: text } } };
const catalog = new Map<string, CatalogServer>([['mail', { status: 'up', tools: [{ name: 'send', inputSchema }] }]]);

test.each([
  [{ to: '${nobody.address}' }, ['unknown_node']],
  [{ to: '${unclosed' }, ['bad_reference']],
  [{ copies: ['${nobody.address}'] }, ['unknown_node']],
  [{ to: null }, ['bad_argument']],
])('a draft with the arguments %j has one error, and no echo of it', (params, codes) => {
  const graph = { name: 'Mail', nodes: [{ id: 'send', mcp_server: 'mail', tool: 'send', params }], edges: [] };
  const { inspection, errors } = inspectWorkflow(JSON.stringify(graph));
  assert(inspection);
  expect([...errors, ...checkSchemas(inspection, catalog).errors].map(({ code }) => code)).toEqual(codes);
});

test.each([
  [{ type: 'router', routes: [JSON.parse('{"when": {"field": "order.totl", "value": 1}, "then": "get"}')] }],
  [{ type: 'transform', input: 'order.lines', expression: { sum: 'totl' } }],
  [{ type: 'fail', message: 'Cannot refund $order.totl.' }],
])("the typo in %j is found in the tool's output schema", (step) => {
  const total = { type: 'number' };
  const outputSchema = { properties: { total, lines: { items: { properties: { total } } } } };
  const tools = [{ name: 'get', inputSchema: {}, outputSchema }];
  const get = { id: 'get', type: 'mcp', server: 'shop', tool: 'get', output: 'order', next: 'use' };
  const { inspection } = inspectWorkflow(JSON.stringify({ name: 'Refund', steps: [get, { id: 'use', ...step }] }));
  assert(inspection);
  const { errors } = checkSchemas(inspection, new Map([['shop', { status: 'up', tools }]]), { strict: true });
  expect(errors).toMatchObject([{ code: 'unknown_field', hint: 'Did you mean "total"?' }]);
});

const misread = '${{ result.dta }}';
test.each([
  ['find', { reconcile: { tool: 'find', happened: 'size(result.dta) > 0' } }],
  ['find', { reconcile: { tool: 'find', happened: 'size(result.data) > 0', result: { found: [misread] } } }],
  ['find', { compensate: { tool: 'pay', reconcile: { server: 'shop', tool: 'find', happened: misread } } }],
  ['pay', { compensate: { tool: 'pay', VALUES: { id: misread } } }],
])('a misspelt field of the result of %s is found in %j', (tool, keys) => {
  const tools = ['pay', 'find'].map((name) => ({ name, inputSchema: {}, outputSchema: { properties: { data: {} } } }));
  const call = { id: 'pay', tool: 'pay', ...keys };
  for (const source of [
    JSON.stringify({ name: 'Pay', steps: [{ ...call, type: 'mcp', server: 'shop' }] }).replace('VALUES', 'arguments'),
    JSON.stringify({ name: 'Pay', nodes: [{ ...call, mcp_server: 'shop' }] }).replace('VALUES', 'params'),
  ]) {
    const { inspection } = inspectWorkflow(source);
    assert(inspection);
    expect(checkSchemas(inspection, new Map([['shop', { status: 'up', tools }]])).errors).toMatchObject([
      { message: expect.stringContaining(`"result.dta" is not in the result of "shop.${tool}"`) },
    ]);
  }
});

test("a compensation's read of its step's output variable is checked too", () => {
  const tools = [{ name: 'pay', inputSchema: {}, outputSchema: { properties: { data: {} } } }];
  const compensate = { tool: 'pay', arguments: { id: '$paid.dta' } };
  const steps = [{ id: 'pay', type: 'mcp', server: 'shop', tool: 'pay', output: 'paid', compensate }];
  const { inspection } = inspectWorkflow(JSON.stringify({ name: 'Pay', steps }));
  assert(inspection);
  const { errors } = checkSchemas(inspection, new Map([['shop', { status: 'up', tools }]]));
  expect(errors).toMatchObject([{ hint: 'Did you mean "data"?' }]);
});
