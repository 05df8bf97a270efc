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
  ['text', []],
  ['note', ['unknown_field']],
])('a closed output schema still allows the text that comes beside a result: reading %s gives %j', (field, codes) => {
  const outputSchema = { type: 'object', properties: { id: text }, additionalProperties: false };
  const closed = new Map([['mail', { status: 'up', tools: [{ name: 'send', inputSchema, outputSchema }] }]]);
  const send = (id, params) => ({ id, mcp_server: 'mail', tool: 'send', params });
  const nodes = [send('a', {}), send('b', { to: `\${a.${field}}` })];
  const { inspection } = inspectWorkflow(JSON.stringify({ name: 'Mail', nodes, edges: [{ from: 'a', to: 'b' }] }));
  assert(inspection);
  expect(checkSchemas(inspection, closed).errors.map(({ code }) => code)).toEqual(codes);
});
