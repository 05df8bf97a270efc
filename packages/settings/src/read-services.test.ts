import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-services-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(yaml: string) {
  writeFileSync(join(folder, 'belay.yaml'), yaml);
  return loadSettings({ BELAY_CONFIG: join(folder, 'belay.yaml'), STOCK: 'stock-credential' }, tmpdir());
}

test('a service is bound to a server, an address or a module beside the file', () => {
  const { services, servers, secrets, projectDir } = load(`
mcp_servers: { crm: { command: crm, tools: { refund: { asks_for_input: true } } } }
services:
  Orders: { mcp_server: crm, namespaces: [shop], methods: { refund: { requires_approval: yes } } }
  Files: { mcp_server: file_tools }
  Stock: { url: "http://localhost:9100", headers: { X-Who: "\${STOCK}" } }
  Pricing: { module: ./pricing.js }`);
  const defaults = { methods: new Map(), namespaces: ['default'] };
  expect(Object.fromEntries(services)).toEqual({
    Orders: {
      kind: 'mcp',
      server: 'crm',
      namespaces: ['shop'],
      methods: new Map([['refund', { requiresApproval: true }]]),
    },
    Files: { kind: 'mcp', server: 'file_tools', ...defaults },
    Stock: { kind: 'mcp', server: 'Stock', ...defaults },
    Pricing: { kind: 'module', path: join(folder, 'pricing.js'), ...defaults },
  });
  expect(servers.get('Stock')?.transport).toEqual({
    kind: 'rest',
    service: 'Stock',
    url: 'http://localhost:9100',
    headers: { 'X-Who': 'stock-credential' },
  });
  expect(servers.get('crm')?.tools.get('refund')).toEqual({ asksForInput: true });
  expect([secrets.map(({ value }) => value), projectDir]).toEqual([['stock-credential'], folder]);
});

test('an HTTP service takes a pool and limits, and a gate holds for each method that makes its request', () => {
  const { servers, services } = load(`
mcp_servers: { crm: { command: crm } }
services:
  Shop:
    url: http://localhost:9100
    headers: { X-Key: "\${SET_ONLY_IN_THE_POOL}" }
    pool: eu
    max_concurrent: 2
    methods:
      refund: { request: "post /refunds", body: form, requires_approval: true, rate_limit: 5/hour }
      refund_in_full: { request: "POST /refunds/", response: full }
      refunds: {}
      list: { request: "GET /refunds?state=open" }
  Alias: { mcp_server: Shop }
  crm: { url: "http://localhost:9200" }`);
  const shop = servers.get('Shop');
  expect(shop).toMatchObject({ pool: 'eu', maxConcurrent: 2, namespaces: ['default'] });
  expect(Object.fromEntries(shop.tools)).toMatchObject({
    refund: { request: { verb: 'POST', path: '/refunds' }, body: 'form', rate: { calls: 5 } },
    refund_in_full: { response: 'full', requiresApproval: true },
    refunds: { requiresApproval: true },
  });
  expect(shop.tools.get('list')).toEqual({ request: { verb: 'GET', path: '/refunds', query: 'state=open' } });
  expect([services.get('Alias'), services.get('crm')]).toMatchObject([{ server: 'Shop' }, { server: 'services/crm' }]);
  expect([servers.get('crm').transport.kind, servers.get('services/crm').transport.kind]).toEqual(['stdio', 'rest']);
});

test.each([
  ['/orders', 'lacks a verb or a path'],
  ['FETCH /orders', 'not one of GET, HEAD'],
  ['GET https://elsewhere.example/orders', 'does not start with "/"'],
  ['GET /orders/{id', 'brace'],
  ['GET /orders/{}', 'brace'],
  ['GET /orders/:id', 'colon'],
  ['GET /orders/${id}', 'variable'],
  ['GET /orders?q={q}', 'in its query'],
  ['GET /orders/../admin', '".." in its path'],
  ['GET /orders#top', 'percent-encoded'],
])('the request %s is refused at its place', (request, fault) => {
  const yaml = `services:\n  A:\n    url: http://localhost\n    methods:\n      m: { request: "${request}" }`;
  expect(() => load(yaml)).toThrow('belay.yaml:5:21');
  expect(() => load(yaml)).toThrow(fault);
});

test.each([
  ['{ url: "http://localhost", openapi: none.yaml }', /There is no file .*none.yaml/],
  ['{ url: "http://localhost", openapi: "http://localhost/api.json" }', /fetches no OpenAPI document/],
  ['{ url: "http://localhost", methods: { m: { request: GET /a, body: form } } }', /GET request has no body/],
  ['{ module: a.js, max_concurrent: 1 }', /"max_concurrent" applies only to a service that has a "url"/],
  ['{ mcp_server: agent, methods: { m: { request: GET /a } } }', /"request" applies only to a service that has/],
  ['{ mcp_server: file_tool }', /2:20[^]*Did you mean "file_tools"/],
  ['{ namespaces: [a] }', /has no "mcp_server", "url" or "module"/],
  ['{ url: "http://localhost", module: a.js }', /has "url" and "module"/],
  ['{ url: localhost }', /not an HTTP address/],
  ['{ module: a.js, headers: { A: b } }', /applies only to a service that has a "url"/],
  ['{ module: a.js, unsent_statuses: [503] }', /"unsent_statuses" applies only to a service that has a "url"/],
  ['{ url: "http://localhost", unsent_statuses: [200] }', /unsent_statuses[^]*400/],
  ['{ module: "${UNSET}.js" }', /UNSET is not set/],
])('the service %s is refused', (service, message) => {
  expect(() => load(`services:\n  A: ${service}`)).toThrow(message);
});

test("a gate under another name of an HTTP service holds for the method's request", () => {
  const { servers } = load(`
services:
  Shop:
    url: http://localhost:9100
    methods: { refund: { request: POST /refunds }, refund_in_full: { request: POST /refunds }, list: { request: GET /refunds } }
  Open: { url: "http://localhost:9200" }
  Pay: { mcp_server: Shop, methods: { refund: { requires_approval: true }, none: { requires_approval: true } } }
  Till: { mcp_server: Open, methods: { pay: { requires_approval: true } } }`);
  const gated = (name) => [...servers.get(name).tools].flatMap(([key, tool]) => (tool.requiresApproval ? key : []));
  expect([gated('Shop'), gated('Open')]).toEqual([['refund', 'refund_in_full'], ['pay']]);
});

test('methods that make the same request share what guards it, also across services', () => {
  const { servers } = load(`
services:
  Shop:
    url: http://localhost:9100/api
    methods:
      refund: { request: POST /refunds, repeatable: false, max_concurrent: 2, idempotency_argument: id, reconcile: { tool: list, happened: result } }
      repay: { request: POST /refunds, repeatable: true }
      search: { request: "POST /refunds?action=search", repeatable: true }
  Old: { url: "http://localhost:9100", methods: { pay: { request: POST /api/refunds } } }`);
  const first = { server: 'Shop', tool: 'refund' };
  const shared = { repeatable: false, maxConcurrent: 2, idempotencyArgument: 'id', sameAs: first, countedAs: first };
  expect(servers.get('Shop').tools.get('repay')).toMatchObject({ ...shared, reconcile: { tool: 'list' } });
  expect(servers.get('Old').tools.get('pay')).toMatchObject({ ...shared, reconcile: { server: 'Shop' } });
  expect(servers.get('Shop').tools.get('search')).not.toHaveProperty('reconcile');
});

test('a mistake in a rule for reconciling is reported with its line', () => {
  const yaml = 'mcp_servers:\n  crm: { command: crm, tools: { pay: { reconcile: { tool: list, happened: reslt } } } }';
  expect(() => load(yaml)).toThrow(/belay.yaml:2:\d+.*reslt/s);
});
