import { createHash } from 'node:crypto';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startProtectedAgent, startProtectedApi, startProtectedMcp } from './applications.ts';
import { consentAs } from './consent.ts';
import { startOAuthProvider } from './provider.ts';

const REDIRECT = 'http://127.0.0.1/oauth/callback';
const DOCUMENT = 'https://client.example/client.json';
const VERIFIER = 'v'.repeat(43);
const client = {
  redirect_uris: [REDIRECT],
  grant_types: ['authorization_code', 'refresh_token'],
  token_endpoint_auth_method: 'none',
};
const provider = await startOAuthProvider({
  fetchClientDocument: async () => Response.json({ ...client, client_id: DOCUMENT }),
});
afterAll(provider.close);

const post = (url, body, token = '') =>
  fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'a2a-version': '1.0',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
  });
const exchange = async (params) =>
  (await fetch(provider.tokenUrl, { method: 'POST', body: new URLSearchParams(params) })).json();

async function signIn(account, resource, client_id = DOCUMENT) {
  const common = { client_id, resource, redirect_uri: REDIRECT };
  const code_challenge = createHash('sha256').update(VERIFIER).digest('base64url');
  const query = { ...common, response_type: 'code', scope: 'read', code_challenge, code_challenge_method: 'S256' };
  const { url } = await consentAs(account, `${provider.authorizationUrl}?${new URLSearchParams(query).toString()}`, {
    stopAt: '/oauth/callback',
  });
  const code = new URL(url).searchParams.get('code');
  return exchange({ ...common, grant_type: 'authorization_code', code, code_verifier: VERIFIER });
}

test('a refresh token that is used twice ends the grant', async () => {
  const { client_id } = await (await post(`${provider.url}/reg`, client)).json();
  const { refresh_token } = await signIn('ann', 'http://127.0.0.1/mcp', client_id);
  const next = await exchange({ grant_type: 'refresh_token', client_id, refresh_token });
  expect(await provider.holderOf(next.access_token)).toMatchObject({ account: 'ann', scopes: ['read'] });
  await exchange({ grant_type: 'refresh_token', client_id, refresh_token });
  expect(provider.requests.at(-1)).toMatchObject({ kind: 'refresh_token', error: 'invalid_grant' });
  expect(await provider.holderOf(next.access_token)).toBeNull();
  expect(provider.secrets()).toEqual(expect.arrayContaining([refresh_token, next.refresh_token, next.access_token]));
});

test('client credentials give a token with no account, which a test can expire', async () => {
  const resource = 'http://127.0.0.1/mcp';
  const { access_token } = await exchange({ ...provider.machine, grant_type: 'client_credentials', resource });
  expect(await provider.holderOf(access_token)).toMatchObject({ account: null, resource });
  await provider.expireAccessTokens();
  expect(await provider.holderOf(access_token)).toBeNull();
});

const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });

test.each([
  ['MCP server', startProtectedMcp, (name) => ({ path: '', body: rpc('tools/call', { name }) })],
  ['REST API', startProtectedApi, (name) => ({ path: `/${name}`, body: {} })],
  [
    'A2A agent',
    startProtectedAgent,
    (text) => ({
      path: '',
      body: rpc('SendMessage', { message: { messageId: text, role: 'ROLE_USER', parts: [{ text }] } }),
    }),
  ],
])('the %s takes only a live token that is for it and has the scope', async (_name, start, requestFor) => {
  const server = await start(provider);
  onTestFinished(server.close);
  const call = (effect, token) => post(server.url + requestFor(effect).path, requestFor(effect).body, token);
  const { access_token: token } = await signIn('bob', server.url);
  expect(await (await call('write', token)).text()).toContain('"account":"bob"');
  expect((await call('erase', token)).headers.get('www-authenticate')).toContain('scope="admin"');
  expect((await call('write', (await signIn('bob', 'http://127.0.0.1/other')).access_token)).status).toBe(401);
  await provider.revoke('bob');
  expect((await call('write', token)).status).toBe(401);
  expect(server.effects).toMatchObject([{ name: 'write', account: 'bob' }]);
});

test.each(['sessions', 'sse'])('the MCP server tells a tool its caller over %s', async (transport) => {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { SSEClientTransport } = await import('@modelcontextprotocol/sdk/client/sse.js');
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
  const server = await startProtectedMcp(provider, { transport });
  const mcp = new Client({ name: 'test', version: '1' });
  onTestFinished(() => mcp.close().finally(server.close));
  const headers = { authorization: `Bearer ${(await signIn('cy', server.url)).access_token}` };
  const Transport = transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport;
  await mcp.connect(new Transport(new URL(server.url), { requestInit: { headers } }));
  expect((await mcp.callTool({ name: 'whoami' })).structuredContent).toEqual({ account: 'cy', scopes: ['read'] });
});
