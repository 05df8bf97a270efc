// The OAuth client against a stand-in that is both a server and its provider, and answers as each test says.
import { text } from 'node:stream/consumers';
import { SecretMask } from '@belay/runtime';
import { serveOnLoopback } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { storeForFile } from '../../../../packages/store/test/support/test-store.ts';
import { clusterFor, lacking } from './cluster.ts';

const db = await storeForFile();
const RESOURCE = '/.well-known/oauth-protected-resource';
const METADATA = '/.well-known/oauth-authorization-server';
const MACHINE = { grant: 'client_credentials', clientId: 'belay', clientSecret: 'hunter2' };

const reply =
  (status, body = '', headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
const ok = (body) => reply(200, body);
const saying = (pattern) => ({ message: expect.stringMatching(pattern) });

async function standIn(oauth = {}, kind = 'http') {
  const requests = [];
  const server = await serveOnLoopback(async (request, response) => {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    requests.push({ path: request.url, form, authorization: request.headers.authorization });
    (routes[request.url] ?? reply(404))(response, requests.at(-1));
  });
  onTestFinished(server.close);
  const { url } = server;
  const sentTo = (path) => requests.filter((request) => request.path === path);
  const metadata = (more = {}) =>
    ok({
      issuer: url,
      authorization_endpoint: `${url}/allow`,
      token_endpoint: `${url}/token`,
      registration_endpoint: `${url}/register`,
      revocation_endpoint: null,
      code_challenge_methods_supported: ['S256'],
      ...more,
    });
  const resource = (more = {}) => ok({ resource: `${url}/mcp`, authorization_servers: [url], ...more });
  const routes = {
    '/mcp': reply(401),
    [`${RESOURCE}/mcp`]: resource(),
    [METADATA]: metadata(),
    '/register': (response) => reply(201, { client_id: `client-${sentTo('/register').length}` })(response),
    '/token': (response) => ok({ access_token: `a${requests.length}`, refresh_token: `r${requests.length}` })(response),
  };
  const cluster = clusterFor(db, `${url}/mcp`, oauth, kind);
  const client = cluster.start();
  const asked = async () => new URL(await client.begin());
  const login = async (answer = { code: 'the-code' }) =>
    client.consents.finish(new URLSearchParams({ state: (await asked()).searchParams.get('state'), ...answer }));
  const connect = async () => (await login(), client.get());
  return { ...cluster, ...client, url, routes, sentTo, metadata, resource, asked, login, connect, stop: server.close };
}

test("the challenge's metadata and scope come before the well-known ones", async () => {
  const { url, routes, resource, asked } = await standIn();
  routes['/mcp'] = reply(401, '', {
    'www-authenticate': `Basic realm="x", Bearer resource_metadata="${url}/about", scope="one"`,
  });
  routes['/about'] = resource({ resource: url, scopes_supported: ['one', 'two'] });
  expect(Object.fromEntries((await asked()).searchParams)).toMatchObject({
    resource: url,
    scope: 'one',
    code_challenge_method: 'S256',
  });
});

test.each([`${METADATA}/t`, '/.well-known/openid-configuration/t', '/t/.well-known/openid-configuration'])(
  'the metadata of an issuer with a path is found at %s',
  async (path) => {
    const { url, routes, resource, metadata, asked } = await standIn();
    routes[`${RESOURCE}/mcp`] = ok('<html>The home page</html>');
    routes[RESOURCE] = resource({ authorization_servers: [`${url}/t`] });
    routes[path] = metadata({ issuer: `${url}/t`, authorization_endpoint: `${url}/t/allow` });
    expect((await asked()).pathname).toBe('/t/allow');
  },
);

test('a server of MCP 2025-03-26 is its own provider, with or without metadata', async () => {
  const { routes, asked } = await standIn();
  delete routes[`${RESOURCE}/mcp`];
  expect((await asked()).pathname).toBe('/allow');
  delete routes[METADATA];
  expect((await asked()).pathname).toBe('/authorize');
});

test.each([
  ['0.3', (flows) => ({ type: 'oauth2', flows })],
  ['1.0', (flows) => ({ oauth2SecurityScheme: { flows } })],
])('the card of an agent of A2A %s names its provider', async (_, scheme) => {
  const { url, routes, get, sentTo } = await standIn(MACHINE, 'a2a');
  for (const path of [`${RESOURCE}/mcp`, METADATA]) delete routes[path];
  const oauth = scheme({ clientCredentials: { tokenUrl: `${url}/token`, scopes: { ask: 'Ask it' } } });
  routes['/.well-known/agent-card.json'] = ok({ securitySchemes: { key: { type: 'apiKey' }, oauth } });
  expect(await get()).toMatchObject({ kind: 'token' });
  expect(sentTo('/token')).toMatchObject([{ form: { scope: 'ask' } }]);
});

test.each([
  [
    'describes another resource',
    (it) => ({ [`${RESOURCE}/mcp`]: it.resource({ resource: `${it.url}/other` }) }),
    /another resource/,
  ],
  ['has an outage', () => ({ [`${RESOURCE}/mcp`]: reply(503) }), /HTTP 503/],
  ['names another issuer', (it) => ({ [METADATA]: it.metadata({ issuer: `${it.url}/other` }) }), /another issuer/],
  ['lacks PKCE', (it) => ({ [METADATA]: it.metadata({ code_challenge_methods_supported: null }) }), /PKCE/],
  ['names no web page', (it) => ({ [METADATA]: it.metadata({ authorization_endpoint: 'data:,' }) }), /must be HTTPS/],
  [
    'takes no registration',
    (it) => ({ [METADATA]: it.metadata({ registration_endpoint: null }) }),
    /oauth\/callback.*client_id/,
  ],
  ['refuses the registration', () => ({ '/register': reply(403, { error: 'not_allowed' }) }), /not_allowed.*client_id/],
])('no browser is sent to a provider that %s', async (_, routesOf, message) => {
  const it = await standIn();
  Object.assign(it.routes, routesOf(it));
  await expect(it.begin()).rejects.toMatchObject({ code: 'server_down', ...saying(message) });
});

test('a client that the provider has forgotten is registered again, after a consent that never came back', async () => {
  const { routes, asked } = await standIn();
  const clientId = async () => (await asked()).searchParams.get('client_id');
  routes['/token'] = reply(400, { error: 'invalid_grant' });
  expect([await clientId(), await clientId()]).toEqual(['client-1', 'client-1']);
  routes['/token'] = reply(401, { error: 'invalid_client' });
  expect(await clientId()).toBe('client-2');
});

test('a client that the provider has forgotten is registered again, after a refresh', async () => {
  const { routes, asked, connect, rejected } = await standIn();
  const token = await connect();
  routes['/token'] = reply(401, { error: 'invalid_client' });
  expect(await rejected(token)).toMatchObject({ kind: 'needs_consent' });
  expect((await asked()).searchParams.get('client_id')).toBe('client-2');
});

test('a scope that the provider does not know is not asked for again', async () => {
  const { connect, rejected, login, asked } = await standIn({ scopes: ['read'] });
  await rejected(await connect(), lacking('odd'));
  expect((await asked()).searchParams.get('scope')).toBe('read odd');
  expect(await login({ error: 'invalid_scope' })).toMatchObject({ kind: 'failed', ...saying(/invalid_scope/) });
  expect((await asked()).searchParams.get('scope')).toBe('read');
});

test('a reply may be a form, give its life as text, and bring no new refresh token', async () => {
  const { routes, connect, rejected, sentTo, key } = await standIn();
  routes['/token'] = ok('access_token=one&refresh_token=kept&expires_in=3600&token_type=bearer');
  const token = await connect();
  const [{ details }] = await db.sql('SELECT details::json FROM oauth_grants WHERE server = $1', key.server);
  expect(details.expiresAt - details.grantedAt).toBeCloseTo(3_600_000, 0);
  routes['/token'] = ok({ access_token: 'two', expires_in: null, refresh_token: '' });
  expect(await rejected(await rejected(token))).toMatchObject({ value: 'two' });
  expect(sentTo('/token').map(({ form }) => form.refresh_token)).toEqual([undefined, 'kept', 'kept']);
});

test('a rejected token with no refresh token needs a new consent', async () => {
  const { routes, connect, rejected } = await standIn();
  routes['/token'] = ok({ access_token: 'one' });
  expect(await rejected(await connect())).toMatchObject({ kind: 'needs_consent', ...saying(/no refresh token/) });
});

test.each([
  ['a broken connection', (response) => response.destroy()],
  ["a proxy's timeout", reply(504)],
  ['a reply with no token', ok('<html>')],
])('after %s a refresh token is not used again, and the access token serves to its end', async (_, answer) => {
  const { routes, connect, start, sentTo, setDetails } = await standIn();
  routes['/token'] = ok({ access_token: 'one', refresh_token: 'once', expires_in: 3600 });
  const token = await connect();
  routes['/token'] = answer;
  await setDetails({ renewAt: 1 });
  expect([await start().get(), await start().get()]).toEqual([token, token]);
  await setDetails({ expiresAt: 1 });
  expect(await start().get()).toMatchObject({ kind: 'needs_consent', ...saying(/answer to a refresh was lost/) });
  expect(sentTo('/token').filter(({ form }) => form.refresh_token)).toHaveLength(1);
});

test('a process masks the tokens that were replaced before it started', async () => {
  const { routes, login, start } = await standIn();
  for (const name of ['first', 'second', 'third']) {
    routes['/token'] = ok({ access_token: `the-${name}-token` });
    await login();
  }
  const masked = () => new SecretMask([]).text('the-first-token the-second-token');
  expect(masked()).toBe('the-first-token the-second-token');
  await start().get();
  expect(masked()).toMatch(/^\[secret:oauth\.\S+] \[secret:oauth\.\S+]$/);
});

test('a 500 that hid a spent refresh token costs one new consent, and the provider is not asked again', async () => {
  const { routes, connect, rejected, start, sentTo, setDetails } = await standIn();
  const token = await connect();
  routes['/token'] = reply(500);
  expect(await rejected(token)).toMatchObject({ kind: 'not_sent' });
  routes['/token'] = reply(400, { error: 'invalid_grant' });
  await setDetails({ pause: null });
  for (const worker of [start(), start()]) expect(await worker.get()).toMatchObject({ kind: 'needs_consent' });
  expect(sentTo('/token').filter(({ form }) => form.refresh_token)).toHaveLength(2);
});

test('a provider that is down behind its proxy is sent no refresh token, and the consent stays', async () => {
  const { routes, connect, rejected, get, sentTo, setDetails } = await standIn();
  const [token, working] = [await connect(), { ...routes }];
  routes['/token'] = routes[METADATA] = reply(502);
  expect(await rejected(token)).toMatchObject({ kind: 'not_sent' });
  expect(sentTo('/token')).toHaveLength(1);
  Object.assign(routes, working);
  await setDetails({ pause: null });
  expect(await get()).toMatchObject({ kind: 'token' });
});

test('a refresh that never left costs no consent', async () => {
  const it = await standIn();
  delete it.routes[`${RESOURCE}/mcp`];
  delete it.routes[METADATA];
  const token = await it.connect();
  it.stop();
  expect(await it.start().rejected(token)).toMatchObject({ kind: 'not_sent', ...saying(/cannot be reached/) });
  expect(await it.consents.status([it.key])).toMatchObject([{ isConnected: true }]);
});

test('a lost answer costs no consent at a provider that keeps its refresh tokens', async () => {
  const { routes, connect, rejected, get, setDetails } = await standIn();
  const first = await connect();
  routes['/token'] = ok({ access_token: 'two' });
  const second = await rejected(first);
  routes['/token'] = reply(504);
  expect(await rejected(second)).toMatchObject({ kind: 'not_sent' });
  routes['/token'] = ok({ access_token: 'three' });
  await setDetails({ pause: null });
  expect(await get()).toMatchObject({ value: 'three' });
});

test('resource: false leaves the parameter out, as the error of a provider that refuses it advises', async () => {
  const { routes, get, start } = await standIn(MACHINE);
  routes['/token'] = (response, { form }) =>
    (form.resource ? reply(400, { error: 'invalid_target' }) : ok({ access_token: 'one' }))(response);
  expect(await get()).toMatchObject({ kind: 'refused', ...saying(/Set resource under .* to false/) });
  expect(await start({ oauth: { resource: false } }).get()).toMatchObject({ value: 'one' });
});

test('an error under HTTP 200 is an error, and what it echoes is masked', async () => {
  const { routes, connect, rejected, logged } = await standIn();
  const token = await connect();
  routes['/token'] = (response, { form }) =>
    ok({ error: 'bad_refresh_token', error_description: `${form.refresh_token} or ${'x1'.repeat(20)}` })(response);
  expect(await rejected(token)).toMatchObject({
    kind: 'needs_consent',
    ...saying(/bad_refresh_token: \[secret] or \[secret]\)/),
  });
  expect(logged).toEqual([]);
});

test('a secret is sent in the body to a provider that refuses it in the header', async () => {
  const { routes, get } = await standIn(MACHINE);
  routes['/token'] = (response, { form }) =>
    (form.client_secret === 'hunter2' ? ok({ access_token: 'one' }) : reply(401))(response);
  expect(await get()).toMatchObject({ value: 'one' });
});

test('a redirect is not followed with credentials', async () => {
  const { routes, get, sentTo } = await standIn(MACHINE);
  routes['/token'] = reply(307, '', { location: '/elsewhere' });
  expect(await get()).toMatchObject({ kind: 'refused', ...saying(/HTTP 307/) });
  expect(sentTo('/elsewhere')).toEqual([]);
});

test('a configured secret does not follow a server to another provider', async () => {
  const [it, other] = [await standIn(MACHINE), await standIn()];
  const token = await it.get();
  it.routes[`${RESOURCE}/mcp`] = it.resource({ authorization_servers: [other.url] });
  expect(await it.rejected(token)).toMatchObject({ kind: 'refused', ...saying(/client_secret belongs to/) });
  expect(other.sentTo('/token')).toEqual([]);
  expect(await it.start({ oauth: { clientSecret: 'from the new one' } }).get()).toMatchObject({ kind: 'token' });
});

test('a refresh token goes to the provider that issued it, whatever the server names later', async () => {
  const [it, other] = [await standIn(), await standIn()];
  const token = await it.connect();
  it.routes[`${RESOURCE}/mcp`] = it.resource({ authorization_servers: [other.url] });
  expect(await it.rejected(token)).toMatchObject({ kind: 'token' });
  expect([it, other].map(({ sentTo }) => sentTo('/token').length)).toEqual([2, 0]);
});
