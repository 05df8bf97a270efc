import { createHmac } from 'node:crypto';
import { discoverOAuthProtectedResourceMetadata, extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { agentAt, bearer, request } from './a2a-peer.ts';
import { encode, inSeconds, newKey, startIssuer } from './issuer.ts';
import { connectMcp } from './mcp-clients.ts';
import { openSession } from './sockets.ts';
import { apiAt, chain, eventually, node, projectForTest, stackForFile, steps } from './stack.ts';

const issuer = await startIssuer();
afterAll(issuer.close);
const { api, ledger, project } = await stackForFile({
  settings: { auth: { oidc: { issuer: issuer.url, audience: 'belay' } }, limits: { streams_per_key: 3 } },
});
const as = (claims?, key?) => apiAt(api.url, issuer.token(claims, key));
const who = (caller) => caller.send('GET', '/keys/current');
const review = (...approvers) => steps('review', { id: 'ok', type: 'approval', prompt: 'Go?', approvers });

test('the issuer is asked nothing until a token comes, and while it is down tokens get 503 and keys work', async () => {
  await api.run(chain(node('a', 'read')));
  expect(issuer.state.asked).toEqual([]);

  issuer.state.isDown = true;
  const refused = await who(as());
  expect([refused.status, refused.body.code, refused.headers.get('retry-after')]).toEqual([
    503,
    'issuer_unavailable',
    '1',
  ]);
  expect((await who(as({ exp: inSeconds(-1) }))).status).toBe(401);
  expect((await api.send('GET', '/runs')).status).toBe(200);

  Object.assign(issuer.state, { isDown: false, discovery: { issuer: `${issuer.url}/other` } });
  expect(await who(as())).toMatchObject({ status: 503, body: { detail: expect.stringContaining('another issuer') } });

  issuer.state.discovery = {};
  expect((await who(as())).status).toBe(200);
  issuer.state.isDown = true;
  expect((await who(as({}, issuer.state.keys[1]))).status).toBe(200);
  issuer.state.isDown = false;
});

test('a token works on HTTP, WebSocket, MCP and A2A, with the scopes that it holds', async () => {
  const token = issuer.token();
  for (const id of ['by-http', 'by-socket']) await api.ok('POST', '/workflows', { ...chain(node(id, 'effect')), id });
  expect(await as().ok('POST', '/runs?wait=30', { workflow_id: 'by-http' })).toMatchObject({
    status: 'completed',
    started_by: 'oidc:alice',
  });
  const session = await openSession(api.url, 'by-token', { workflow_id: 'by-socket', api_key: token }, '');
  expect(await session.closeCode).toBe(1000);
  await api.ok('POST', '/workflows', { ...chain(node('by-mcp', 'effect')), id: 'pay' });
  expect(await (await connectMcp({ url: api.url, key: token })).call('run_pay')).toMatchObject({ status: 'completed' });
  expect(['by-http', 'by-socket', 'by-mcp'].map((label) => ledger.calls(label).length)).toEqual([1, 1, 1]);
  const agent = agentAt(api.url, bearer(token));
  expect((await agent.send(request('run_pay'))).status.state).toBe('TASK_STATE_COMPLETED');
  expect((await agent.refusal(request('commit', { source: 'x' }))).status).toBe(403);

  expect((await as().send('POST', '/workflows', chain(node('a', 'read')))).status).toBe(403);
  expect((await as({ scope: undefined }).send('GET', '/runs')).status).toBe(403);
  expect((await who(as({ scope: undefined, scp: ['write', 'other'] }))).body.scopes).toEqual(['write']);
});

const unsigned = (alg) => `${encode({ alg, kid: issuer.state.keys[0].kid })}.${issuer.token().split('.')[1]}`;
const withSecret = (text) =>
  `${text}.${createHmac('sha256', issuer.state.keys[0].jwk.n).update(text).digest('base64url')}`;

test.each([
  ['another issuer', () => issuer.token({ iss: `${issuer.url}/` }), 'iss'],
  ['another audience', () => issuer.token({ aud: 'billing' }), 'aud'],
  ['an end in the past', () => issuer.token({ exp: inSeconds(-1) }), 'expired'],
  ['no end', () => issuer.token({ exp: undefined }), 'exp'],
  ['a start in the future', () => issuer.token({ nbf: inSeconds(60) }), 'nbf'],
  ['no subject', () => issuer.token({ sub: undefined }), 'sub'],
  ['a subject with a control character', () => issuer.token({ sub: 'a\0' }), 'sub'],
  ["another's signature", () => issuer.token({}, { ...newKey(), kid: issuer.state.keys[1].kid }), 'signature'],
  ['an unknown key', () => issuer.token({}, newKey()), 'key'],
  ['no signature', () => `${unsigned('none')}.`, 'alg'],
  ['a shared secret', () => withSecret(unsigned('HS256')), 'alg'],
  ['no JSON', () => 'a.b.c', 'refused'],
])('a token with %s is refused', async (_, token, reason) => {
  const { status, body, headers } = await who(apiAt(api.url, token()));
  expect([status, body.detail]).toEqual([401, expect.stringContaining(reason)]);
  expect(headers.get('www-authenticate')).toContain('error="invalid_token"');
});

test("the issuer's new key is picked up", async () => {
  issuer.state.keys.push(newKey());
  expect((await who(as({}, issuer.state.keys.at(-1)))).status).toBe(200);
});

test('a client with no token is led to the issuer, and is not told to ask for approve', async () => {
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(
    await fetch(`${api.url}/mcp`, { method: 'POST' }),
  );
  const expected = { authorization_servers: [issuer.url], scopes_supported: ['read', 'run'] };
  expect(scope).toBe('read run');
  const named = await discoverOAuthProtectedResourceMetadata(`${api.url}/mcp`, { resourceMetadataUrl });
  expect(named).toMatchObject({ ...expected, resource: `${api.url}/mcp` });
  expect(await discoverOAuthProtectedResourceMetadata(`${api.url}/mcp`)).toMatchObject({
    ...expected,
    resource: `${api.url}/mcp`,
  });
});

const metadataBehind = async (address) => {
  const { resourceMetadataUrl } = extractWWWAuthenticateParams(await fetch(address, { method: 'POST' }));
  return (await fetch(resourceMetadataUrl)).json();
};

test("every 401 leads to metadata, also a guide's and that of an agent with a process of its own", async () => {
  const guide = `${api.url}/mcp/guides/desk`;
  expect(await metadataBehind(`${guide}?strict=true`)).toMatchObject({ resource: guide });
  expect(await metadataBehind(`${api.url}/runs`)).toMatchObject({ resource: api.url });
  const { url, process: agent } = await project.serve('agent');
  expect(await metadataBehind(`${url}/a2a`)).toMatchObject({ resource: url, authorization_servers: [issuer.url] });
  await agent.stop('SIGKILL');
});

test('a token passes for neither the operator nor a key, and no key for a token', async () => {
  const answer = async (claims, ...approvers) => {
    const [item] = await api.items((await api.run(review(...approvers))).id);
    return as({ scope: 'read approve', ...claims }).answer(item, { approved: true });
  };
  expect((await answer({ sub: 'admin', roles: ['admin', 'finance'] }, 'admin', 'finance')).status).toBe(403);
  expect((await answer({ sub: 'finance', roles: ['alice'] }, 'oidc:alice', 'oidc-role:finance')).status).toBe(403);
  expect((await answer({ roles: ['finance'] }, 'oidc-role:finance')).body.completed_by).toBe('oidc:alice');
  expect((await answer({}, 'oidc:alice')).status).toBe(200);

  const trusted = await as({ sub: 'operator', scope: 'admin' }).send('POST', '/runs?trusted=true', {
    workflow: review('a'),
  });
  expect(trusted.status).toBe(403);
  for (const key of [{ name: 'oidc:alice' }, { name: 'a', roles: ['OIDC-role:finance'] }])
    expect((await api.send('POST', '/keys', { ...key, scopes: ['approve'] })).status).toBe(422);
});

test("a subject's tokens share one cap on streams, and each stream ends with its own token", async () => {
  const { id } = await api.run(review('nobody'));
  const leave = new AbortController();
  onTestFinished(() => leave.abort());
  const follow = (claims) =>
    fetch(`${api.url}/runs/${id}/events`, {
      headers: { authorization: `Bearer ${issuer.token({ sub: 'bob', ...claims })}` },
      signal: leave.signal,
    });
  const brief = await follow({ exp: inSeconds(4) });
  const lasting = await follow({ jti: 1 });
  const socket = await openSession(api.url, 'brief', undefined, issuer.token({ sub: 'bob', exp: inSeconds(4) }));
  await who(as({ sub: 'bob' }));

  const refused = await follow({ jti: 2 });
  expect([refused.status, (await refused.json()).detail]).toEqual([
    429,
    expect.stringContaining('limits.streams_per_key'),
  ]);
  expect((await follow({ sub: 'carol' })).status).toBe(200);

  expect(await brief.text()).not.toContain('cancelled');
  expect([await socket.closeCode, socket.messages[0].error]).toEqual([1008, expect.stringContaining('expired')]);
  await api.ok('POST', `/runs/${id}/cancel`);
  expect(await lasting.text()).toContain('cancelled');
});

test('claims can give the name, the roles and the namespace, and each subject has its own rate', async () => {
  const claims = {
    name_claim: 'email',
    roles_claim: 'realm_access.roles',
    namespace_claim: 'https://example.test/tenant',
  };
  const oidc = { issuer: issuer.url, audience: ['belay', 'other'], jwks_url: `${issuer.url}/certs`, ...claims };
  const other = await projectForTest({ settings: { auth: { oidc }, limits: { requests_per_second: 5 } } });
  const { url } = await other.project.serve('gateway');
  const own = {
    aud: 'other',
    email: 'a@example.test',
    realm_access: { roles: ['ops'] },
    [claims.namespace_claim]: 'acme',
  };
  const ask = (more = {}) => who(apiAt(url, issuer.token({ ...own, ...more })));
  issuer.state.asked.length = 0;

  expect((await ask()).body).toMatchObject({
    name: 'oidc:a@example.test',
    roles: ['oidc-role:ops'],
    namespace: 'acme',
  });
  expect(issuer.state.asked).toEqual(['/realm/certs']);
  for (const bad of [
    { email_verified: false },
    { [claims.namespace_claim]: undefined },
    { [claims.namespace_claim]: '../a' },
  ])
    expect((await ask(bad)).status).toBe(401);

  await eventually(async () => {
    const burst = await Promise.all(Array.from({ length: 12 }, (_, jti) => ask({ jti })));
    expect(burst.map(({ status }) => status)).toContain(429);
  });
  expect((await ask({ sub: 'dana' })).status).toBe(200);
});

const gatewayWith = async (more) => {
  const oidc = { issuer: issuer.url, audience: 'belay', ...more };
  const { url } = await (await projectForTest({ settings: { auth: { oidc } } })).project.serve('gateway');
  const holding = (claims) => apiAt(url, issuer.token(claims));
  return { url, holding, scopesOf: async (claims) => (await who(holding(claims))).body.scopes };
};

test('with scopes_claim only that claim counts, and the items of a list count whole', async () => {
  const { scopesOf } = await gatewayWith({ scopes_claim: 'resource_access.belay.roles' });
  const given = (roles) => scopesOf({ scope: 'admin', scp: 'admin', resource_access: { belay: { roles } } });
  expect(await given(['run', 'Help desk admin', 7, 'write'])).toEqual(['run', 'write']);
  expect(await given('read approve')).toEqual(['read', 'approve']);
  for (const none of [undefined, null, { admin: true }]) expect(await given(none)).toEqual([]);
});

test('with scope_prefix only prefixed values count, and a client is told the prefixed names', async () => {
  const { url, holding, scopesOf } = await gatewayWith({ scope_prefix: 'api://belay/' });
  const scope = 'admin api://other/admin x-api://belay/write api://belay/run';
  expect(await scopesOf({ scope, scp: ['api://belay/read'] })).toEqual(['read', 'run']);

  const challenge = extractWWWAuthenticateParams(await fetch(`${url}/mcp`, { method: 'POST' }));
  expect(challenge.scope).toBe('api://belay/read api://belay/run');
  expect((await metadataBehind(`${url}/mcp`)).scopes_supported).toEqual(['api://belay/read', 'api://belay/run']);
  const refusal = async (caller, ...sent) => (await caller.send(...sent)).body.detail;
  const needs = (name) => `needs the api://belay/${name} scope, and the key "oidc:alice" has: api://belay/run.`;
  expect(await refusal(holding({ scope }), 'GET', '/runs')).toContain(needs('read'));
  expect(await refusal(holding({ scope }), 'POST', '/runs', { workflow: review('a') })).toContain(needs('write'));

  const { key } = await apiAt(url).ok('POST', '/keys', { name: 'plain', scopes: ['run'] });
  expect(await refusal(apiAt(url, key), 'GET', '/runs')).toContain('the read scope, and the key "plain" has: run.');
});
