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
    Stock: { kind: 'http', url: 'http://localhost:9100', headers: { 'X-Who': 'stock-credential' }, ...defaults },
    Pricing: { kind: 'module', path: join(folder, 'pricing.js'), ...defaults },
  });
  expect(servers.get('crm')?.tools.get('refund')).toEqual({ asksForInput: true });
  expect([secrets.map(({ value }) => value), projectDir]).toEqual([['stock-credential'], folder]);
});

test.each([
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
