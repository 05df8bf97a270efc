// Belay as the OAuth client of FastMCP: once as its own provider, and once with oidc-provider's tokens.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { consentAs, freePort, startOAuthProvider } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { apiAt, dump, eventually, stackForFile, steps } from '../stack.ts';
import { here, pythonWith, startServer } from './software.ts';

const python = join(await pythonWith('mcp'), 'python');
const env = { FASTMCP_CHECK_FOR_UPDATES: 'off', FASTMCP_TELEMETRY_MODE: 'off' };
const provider = await startOAuthProvider({ jwt: true, needsOfflineAccess: true });
afterAll(provider.close);
const start = (port, ...args) =>
  startServer(python, [here('python/mcp_oauth_server.py'), String(port), ...args], port, { env });
const [ownPort, remotePort] = [await freePort(), await freePort()];
const [own, remote] = await Promise.all([start(ownPort), start(remotePort, provider.url)]);

const { api, database, project, server } = await stackForFile({
  env: { BELAY_ENCRYPTION_KEY: randomBytes(32).toString('hex') },
  settings: {
    mcp_servers: {
      own: { url: `${own.url}/mcp`, oauth: true },
      remote: { url: `${remote.url}/mcp`, oauth: true },
      machine: { url: `${remote.url}/mcp`, oauth: { grant: 'client_credentials', ...provider.machine } },
    },
  },
});

const call = (name) => api.run(steps('call', { id: 'a', type: 'mcp', server: name, tool: 'whoami', output: 'out' }));

async function callWithConsent(name) {
  const run = await call(name);
  const [item] = await api.items(run.id);
  expect(item, JSON.stringify(run)).toMatchObject({ kind: 'authorization' });
  const page = await consentAs('ann', item.data.url);
  expect(page.status, page.text).toBe(200);
  return eventually(async () => (await api.settled(run.id)).output.out);
}

async function expectNoneStored(secrets) {
  const stored = (await dump(database)) + server.process.stderr;
  expect(secrets.length).toBeGreaterThan(1);
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
}

test("FastMCP's own provider registers Belay, refreshes, has its lost grant asked for again, and revokes", async () => {
  const issued = apiAt(own.url, '');
  expect((await callWithConsent('own')).scopes).toEqual(['read']);
  const first = await issued.ok('GET', '/tokens');
  await issued.ok('DELETE', '/tokens/access');
  expect(await call('own')).toMatchObject({ status: 'completed' });
  const second = await issued.ok('GET', '/tokens');
  expect(second.refresh).not.toEqual(first.refresh);
  await expectNoneStored([first, second].flatMap(({ access, refresh }) => [...access, ...refresh]));

  for (const kind of ['access', 'refresh']) await issued.ok('DELETE', `/tokens/${kind}`);
  expect((await callWithConsent('own')).scopes).toEqual(['read']);
  expect((await project.run(['logout', 'own'], { BELAY_URL: api.url })).stdout).toContain('Disconnected');
  expect(await issued.ok('GET', '/tokens'), own.output).toEqual({ access: [], refresh: [] });
});

test("FastMCP takes oidc-provider's token for a person, and the next one once that has expired", async () => {
  provider.tokenSeconds = 3;
  expect(await callWithConsent('remote')).toEqual({ account: 'ann', scopes: ['read'] });
  provider.tokenSeconds = 3600;
  await eventually(async () => {
    expect((await call('remote')).output.out.account).toBe('ann');
    expect(provider.count('refresh_token')).toBeGreaterThan(0);
  });
  await expectNoneStored(provider.secrets());
});

test("FastMCP takes oidc-provider's token for client credentials", async () => {
  expect(await call('machine')).toMatchObject({ output: { out: { account: 'machine', scopes: ['read'] } } });
});
