import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './load-settings.ts';

const folder = mkdtempSync(join(tmpdir(), 'belay-servers-'));
afterAll(() => rmSync(folder, { recursive: true }));

const IMPORTED = { mcpServers: { notes: { command: 'notes' }, wiki: { url: 'http://localhost:1/mcp' } } };

function load(yaml: string) {
  writeFileSync(join(folder, '.mcp.json'), JSON.stringify(IMPORTED));
  writeFileSync(join(folder, 'belay.yaml'), `import: [.mcp.json]\n${yaml}`);
  return loadSettings({}, folder);
}

test('servers, services and agents are for the default namespace, unless they name others or "*"', () => {
  const { servers, services, agents } = load(`
mcp_servers: { own: { command: a }, eu: { command: a, namespaces: [eu] }, all: { command: a, namespaces: ["*"] } }
services: { Own: { module: a.js }, All: { module: a.js, namespaces: [eu, "*"] } }
a2a_agents: { billing: { url: "http://localhost:1" }, open: { url: "http://localhost:1", namespaces: "*" } }`);
  const entries = [...servers, ...services, ...agents].map(([name, { namespaces }]) => [name, namespaces ?? 'all']);
  expect(Object.fromEntries(entries)).toEqual({
    own: ['default'],
    eu: ['eu'],
    all: 'all',
    notes: ['default'],
    wiki: ['default'],
    Own: ['default'],
    All: 'all',
    billing: ['default'],
    open: 'all',
  });
});

test.each([
  ['{}', 'read_only'],
  ['{ notes: { namespaces: [eu] } }', 'read_only'],
  ['{ notes: { trust_annotations: true } }', true],
  ['{ notes: { trust_annotations: false } }', false],
  ['{ notes: { command: other } }', true],
])("with mcp_servers: %s, the trust in an imported server's annotations is %s", (servers, trust) => {
  expect(load(`mcp_servers: ${servers}`).servers.get('notes')?.trustAnnotations).toBe(trust);
});

test('an entry with no command or url adds its settings to the imported server of that name', () => {
  const { servers } = load(
    'mcp_servers: { wiki: { unsent_statuses: [503], tools: { edit: { requires_approval: true } } } }',
  );
  expect(servers.get('wiki')).toMatchObject({
    transport: { url: 'http://localhost:1/mcp' },
    unsentStatuses: [503],
    tools: new Map([['edit', { requiresApproval: true }]]),
  });
});

test.each([
  ['{ note: { trust_annotations: true } }', 'has neither a "command" nor a "url"'],
  ['{ notes: { unsent_statuses: [503] } }', 'applies only to a server that has a "url"'],
])('mcp_servers: %s is refused', (servers, message) => {
  expect(() => load(`mcp_servers: ${servers}`)).toThrow(message);
});
