import { assert, expect, test } from 'vitest';
import { compileWorkflow } from '../formats/compile-workflow.ts';
import type { CatalogServer } from './catalog.ts';
import { checkTools } from './check-tools.ts';
import { serversUsed } from './tool-uses.ts';

const inputSchema = { properties: { amount: {}, request_id: {} }, required: ['amount', 'request_id'] };
const catalog = new Map<string, CatalogServer>([
  ['shop', { status: 'up', tools: [{ name: 'refund', inputSchema, suppliedArguments: ['request_id'] }] }],
  ['asleep', { status: 'down', message: 'refused' }],
  ['other', { status: 'unchecked' }],
]);

const source = (server: string, tool: string, params: string) =>
  `name: x\nnodes:\n  - id: a\n    mcp_server: ${server}\n    tool: ${tool}\n    params: ${params}\n`;

test.each([
  ['shop', 'refund', '{amount: "${params.n}"}', []],
  ['other', 'anything', '{}', []],
  ['shpo', 'refund', '{}', [{ code: 'unknown_server', line: 4, hint: 'Did you mean "shop"?' }]],
  ['shop', 'refnud', '{}', [{ code: 'unknown_tool', line: 5, path: 'nodes[0].tool', hint: 'Did you mean "refund"?' }]],
  ['shop', 'refund', '{amuont: 1}', [{ code: 'missing_argument', line: 6, hint: expect.stringContaining('amuont') }]],
])('%s.%s with %s is judged the same when compiled and from a stored plan', (server, tool, params, errors) => {
  const text = source(server, tool, params);
  const compiled = compileWorkflow(text, { catalog, file: 'f' });
  expect(compiled.errors).toMatchObject(errors);
  const stored = JSON.parse(JSON.stringify(compileWorkflow(text).plan));
  expect(checkTools(stored, catalog, 'f').errors).toEqual(compiled.errors);
});

test('a server that is down gives one warning, however often it is used', () => {
  const { plan } = compileWorkflow(`${source('asleep', 't', '{}')}  - {id: b, mcp_server: asleep, tool: u}`);
  assert(plan);
  expect(serversUsed(plan)).toEqual(['asleep']);
  expect(checkTools(plan, catalog)).toMatchObject({ errors: [], warnings: [{ code: 'server_down' }] });
});

const services = new Map([
  ['Billing', { server: 'shop' }],
  ['Mailer', {}],
  ['Lost', { server: 'gone' }],
]);

const calling = (service: string, method: string) => `name: x
mcp_servers: {own: {url: "https://own.test"}}
steps:
  - {id: a, type: call, service: ${service}, method: ${method}, input: {amount: 1}, next: b}
  - {id: b, type: workflow, workflow_id: other}`;

test.each([
  ['Billing', 'refund', ['shop'], []],
  ['Billing', 'refnud', ['shop'], [{ code: 'unknown_tool', path: 'steps[0].method' }]],
  ['Mailer', 'anything', [], []],
  ['shop', 'refund', ['shop'], []],
  ['own', 'anything', ['own'], []],
  ['Lost', 'x', ['gone'], [{ code: 'unknown_server', message: expect.stringContaining('"Lost" is bound') }]],
  ['Mailr', 'x', ['Mailr'], [{ code: 'unknown_service', hint: expect.stringMatching(/"Mailer"\? Bind it/) }]],
])('the service call %s.%s uses the servers %j, and is checked through them', (service, method, servers, errors) => {
  const { plan } = compileWorkflow(calling(service, method));
  assert(plan);
  expect(serversUsed(plan, services)).toEqual(servers);
  expect(checkTools(plan, catalog, 'f', services).errors).toMatchObject(errors);
});
