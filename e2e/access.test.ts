import { randomUUID } from 'node:crypto';
import { afterAll, describe, expect, test } from 'vitest';
import { startOtherAgent } from './other-agent.ts';
import { openSession } from './sockets.ts';
import { apiAt, chain, dump, eventually, node, query, stackForFile, steps } from './stack.ts';

const peer = await startOtherAgent();
afterAll(() => peer.close());
const SCOPES = ['read', 'run', 'approve', 'write', 'events', 'admin'];
const { api, withKey, database } = await stackForFile({
  settings: (ledger) => ({
    a2a_agents: { peer: { url: peer.url } },
    toolsets: { all: { tools: ['ledger.*'] } },
    mcp_servers: { private: ledger, ledger: { ...ledger, namespaces: ['*'] } },
  }),
});
const gated = (id) => ({ ...chain(node('pay', 'effect', {}, { requires_approval: true })), id });
const stranger = await withKey(SCOPES, { namespace: 'other' });
await api.ok('POST', '/workflows', { ...chain(node('a', 'read')), id: 'reads' });
const talk = { id: 'talk', type: 'a2a', agent: 'peer', message: 'Hello', thread: '${{ run.id }}' };
await api.ok('POST', '/workflows', steps('talks', talk));
const { id: guide } = await api.ok('POST', '/workflows', { name: 'A guide' });

async function newThread() {
  const { id } = await api.ok('POST', '/runs?wait=30', { workflow_id: 'talks' });
  return (await api.ok('GET', `/threads/${id}`)).id;
}

/** Something of each kind that belongs to the default namespace. A thread is made only for a route that needs one. */
async function belongings(route = '') {
  const workflow = `w-${randomUUID()}`;
  await api.ok('POST', '/workflows', gated(workflow));
  const run = (await api.ok('POST', '/runs?wait=30', { workflow_id: workflow })).id;
  const ended = (await api.ok('POST', '/runs?wait=30', { workflow_id: 'reads' })).id;
  const [{ id: item }] = await api.items(run);
  const { id: key } = await api.ok('POST', '/keys', { name: 'spare', scopes: ['read'] });
  const { id: ownGuide } = await api.ok('POST', '/workflows', { name: `Guide ${workflow}` });
  return {
    workflow,
    guide: ownGuide,
    run,
    ended,
    item,
    key,
    thread: route.includes('/threads') && (await newThread()),
  };
}

/** Leaves the database as a gateway does that dies before it has kept its replies. */
const forgetReplies = () => query(database, 'UPDATE idempotency_keys SET reply = NULL, locked_until = now()');

/**
 * Every route. `scopes` are those that let a caller in, with `beside` for a run that another key started. To another namespace's key, what the request names is `absent`
 * (404), or `unlisted`, or the route is `impersonal`: it shows and changes nothing that belongs to anyone else.
 */
const ROUTES = {
  'POST /runs': { scopes: ['run'], other: 'absent', mutates: true, body: (own) => ({ workflow_id: own.workflow }) },
  'POST /chats': { scopes: ['run'], other: 'absent', mutates: true, body: (own) => ({ workflow_id: own.guide }) },
  'GET /runs': { scopes: ['read'], other: 'unlisted', lists: 'run' },
  'GET /runs/{id}': { scopes: ['read'], other: 'absent', id: 'run' },
  'GET /runs/{id}/steps': { scopes: ['read'], other: 'absent', id: 'run' },
  'GET /runs/{id}/workflow': { scopes: ['read'], other: 'absent', id: 'run' },
  'GET /runs/{id}/test': { scopes: ['read'], other: 'absent', id: 'ended' },
  'GET /runs/{id}/events': { scopes: ['read'], other: 'absent', id: 'ended' },
  'POST /runs/{id}/cancel': { scopes: ['run'], beside: ['read'], other: 'absent', mutates: true, id: 'run' },
  'POST /runs/{id}/retry': {
    scopes: ['run'],
    beside: ['read'],
    other: 'absent',
    mutates: true,
    id: 'ended',
    body: () => ({ from_step: 'a' }),
  },
  'GET /threads': { scopes: ['read'], other: 'unlisted', lists: 'thread' },
  'GET /threads/{id}': { scopes: ['read'], other: 'absent', id: 'thread' },
  'DELETE /threads/{id}': { scopes: ['write'], other: 'absent', mutates: true, id: 'thread' },
  'GET /work-items': { scopes: ['read'], other: 'unlisted', lists: 'item' },
  'GET /work-items/{id}': { scopes: ['read'], other: 'absent', id: 'item' },
  'POST /work-items/{id}/complete': {
    scopes: ['approve'],
    other: 'absent',
    mutates: true,
    id: 'item',
    body: () => ({ output: { approved: false } }),
  },
  'POST /work-items/{id}/handoff': {
    scopes: ['approve'],
    other: 'absent',
    mutates: true,
    id: 'item',
    body: () => ({ to: 'peer' }),
  },
  'POST /workflows': {
    scopes: ['write'],
    other: 'impersonal',
    mutates: true,
    body: (own) => gated(`${own.workflow}-new`),
  },
  'PUT /workflows/{id}': {
    scopes: ['write'],
    other: 'impersonal',
    mutates: true,
    id: 'workflow',
    body: (own) => ({ ...gated(own.workflow), name: 'Changed' }),
  },
  'DELETE /workflows/{id}': { scopes: ['write'], other: 'absent', mutates: true, id: 'workflow' },
  'GET /workflows': { scopes: ['read'], other: 'unlisted', lists: 'workflow' },
  'GET /workflows/{id}': { scopes: ['read'], other: 'absent', id: 'workflow' },
  'GET /workflows/{id}/revisions': { scopes: ['read'], other: 'absent', id: 'workflow' },
  'GET /workflows/{id}/revisions/{revision}': { scopes: ['read'], other: 'absent', id: 'workflow' },
  'GET /workflows/{id}/markdown': { scopes: ['read'], other: 'absent', id: 'guide' },
  'POST /workflows/validate': { scopes: ['read', 'write'], other: 'impersonal', body: () => gated('checked') },
  'POST /workflows/execute': {
    scopes: ['run'],
    other: 'absent',
    mutates: true,
    body: (own) => ({ workflow_id: own.workflow }),
  },
  'POST /workflows/generate': {
    scopes: ['run', 'write'],
    other: 'impersonal',
    mutates: true,
    body: (own) => ({ description: own.workflow }),
  },
  'GET /workflows/examples': { scopes: ['read'], other: 'impersonal' },
  'GET /workflows/examples/{filename}': { scopes: ['read'], other: 'impersonal', filename: 'hello_world.json' },
  'GET /workflows/templates': { scopes: ['read'], other: 'impersonal' },
  'GET /workflows/templates/{filename}': { scopes: ['read'], other: 'impersonal', filename: 'gated_call.json' },
  'GET /mcp/servers': { scopes: ['read'], other: 'unlisted', lists: 'server' },
  'GET /mcp/servers/{server}/tools': { scopes: ['read'], other: 'absent' },
  'POST /mcp/servers/{server}/tools': { scopes: ['read'], other: 'absent' },
  'POST /keys': {
    scopes: ['admin'],
    other: 'forbidden',
    mutates: true,
    body: (own) => ({ name: own.workflow, scopes: ['read'], namespace: 'default' }),
  },
  'POST /events': { scopes: ['events'], other: 'impersonal', mutates: true, body: (own) => ({ name: own.workflow }) },
  'POST /signing-key/rotate': { scopes: ['admin'], other: 'forbidden', mutates: true },
  'GET /policies': { scopes: ['admin'], other: 'forbidden' },
  'POST /policies/check': { scopes: ['admin'], other: 'forbidden', body: () => ({ tool: 'ledger.effect' }) },
  'GET /toolsets': { scopes: SCOPES, other: 'unlisted' },
  'GET /oauth/grants': { scopes: ['run', 'read'], other: 'unlisted' },
  'GET /agents': { scopes: ['run', 'read'], other: 'unlisted', lists: 'workflow' },
  'GET /quarantine': { scopes: ['admin'], other: 'forbidden' },
  'GET /metrics': { scopes: ['read'], other: 'forbidden' },
  'GET /keys': { scopes: ['admin'], other: 'unlisted', lists: 'key' },
  'GET /audit': { scopes: ['admin'], other: 'unlisted', lists: 'key' },
  'GET /audit/export': { scopes: ['admin'], other: 'unlisted' },
  'GET /keys/current': { scopes: SCOPES, other: 'impersonal' },
  'DELETE /keys/{id}': { scopes: ['admin'], other: 'absent', mutates: true, id: 'key' },
};
/** Any key may connect, and each tool then needs its own scope: mcp-tools.test.ts has their table. */
const MCP = ['/mcp', '/mcp/guides/{id}', '/mcp/toolsets/{name}'].flatMap((at) => [
  `POST ${at}`,
  `GET ${at}`,
  `DELETE ${at}`,
  `GET ${at}/sse`,
  `POST ${at}/sse`,
]);
const PUBLIC = ['GET /healthz', 'GET /readyz', 'GET /.well-known/jwks.json'];
/** A signature stands in for a key: triggers.test.ts and notices.test.ts have their refusals. */
const SIGNED = ['POST /hooks/{workflow_id}', 'POST /slack/actions'];
/** These would hold up every other test's runs: quarantine.test.ts has their refusals. */
const QUARANTINE = ['POST /quarantine', 'POST /quarantine/release'];

/** These need a provider: oauth.test.ts has their refusals. */
const LOGINS = ['POST /oauth/logins', 'GET /oauth/logins/{id}', 'DELETE /oauth/grants/{server}'];

test('the table has every route of the API, and only those that change something take an idempotency key', async () => {
  const { paths } = await apiAt(api.url, '').ok('GET', '/docs/openapi.json');
  const operations = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ name: `${method.toUpperCase()} ${path}`, ...operation })),
  );
  expect(new Set(operations.map(({ name }) => name))).toEqual(
    new Set([...Object.keys(ROUTES), ...MCP, ...PUBLIC, ...QUARANTINE, ...SIGNED, ...LOGINS]),
  );
  for (const { name, parameters } of operations) {
    expect([name, parameters.some((parameter) => parameter.name === 'Idempotency-Key')]).toEqual([
      name,
      ROUTES[name]?.mutates ?? QUARANTINE.includes(name),
    ]);
  }
});

test.each(MCP)("%s refuses no key, a wrong key and another site's page", async (name) => {
  const [method, route] = name.replace('{id}', guide).replace('{name}', 'all').split(' ');
  const path = method === 'POST' && route.endsWith('/sse') ? `${route}?sessionId=none` : route;
  for (const key of ['', 'not-a-key-of-this-server'])
    expect(await apiAt(api.url, key).send(method, path)).toMatchObject({ status: 401, body: { code: 'unauthorized' } });
  const foreign = await api.send(method, path, undefined, { origin: 'https://elsewhere.test' });
  expect(foreign).toMatchObject({ status: 403, body: { code: 'forbidden' } });
});

describe.each(Object.entries(ROUTES))('%s', (name, route) => {
  const send = (caller, own, headers?) => {
    const [method, template] = name.split(' ');
    const parts = { id: own[route.id], revision: 1, server: 'private', filename: route.filename };
    const path = template.replace(/\{(\w+)\}/g, (_, part) => parts[part]);
    return caller.send(
      method,
      route.lists && route.lists !== 'server' ? `${path}?limit=1000` : path,
      route.body?.(own),
      headers,
    );
  };

  test("refuses no key, a wrong key, a key without the scope and another namespace's key", async () => {
    const own = { ...(await belongings(name)), server: 'private' };
    for (const key of ['', 'not-a-key-of-this-server']) {
      expect(await send(apiAt(api.url, key), own)).toMatchObject({ status: 401, body: { code: 'unauthorized' } });
    }
    const others = SCOPES.filter((scope) => scope !== 'admin' && !route.scopes.includes(scope));
    if (others.length > 0)
      expect(await send(await withKey(others), own)).toMatchObject({ status: 403, body: { code: 'forbidden' } });

    const foreign = await send(stranger, own);
    const expected = { absent: [404], forbidden: [403], unlisted: [200], impersonal: [200, 201, 202] }[route.other];
    expect(expected).toContain(foreign.status);
    if (route.lists) expect(foreign.text).not.toContain(own[route.lists]);
    expect(await api.ok('GET', `/workflows/${own.workflow}`)).toMatchObject({ revision: 1, name: 'Chain' });
    expect((await api.settled(own.run)).status).toBe('waiting');

    const allowed = await send(await withKey([route.scopes[0], ...(route.beside ?? [])]), own);
    expect(allowed.status).toBeLessThan(300);
    if (route.lists) expect(allowed.text).toContain(own[route.lists]);
  });

  if (!route.mutates) return;
  test('gives the first reply again for the same idempotency key', async () => {
    const own = await belongings(name);
    const headers = { 'idempotency-key': randomUUID() };
    const [first, again] = [await send(api, own, headers), await send(api, own, headers)];
    const { key: _shownOnce, ...replayed } = first.body || {};
    expect(first.status).toBeLessThan(300);
    expect([again.status, again.body || {}]).toEqual([first.status, replayed]);
    // A request that names nothing has no other to be mistaken for.
    if (!route.id && !route.body) return;
    expect(await send(api, await belongings(name), headers)).toMatchObject({
      status: 422,
      body: { code: 'idempotency_key_reused' },
    });
  });

  test('gives the first reply again after a crash between its effect and the record of it', async () => {
    const own = await belongings(name);
    const headers = { 'idempotency-key': randomUUID() };
    const first = await send(api, own, headers);
    await forgetReplies();
    const again = await send(api, own, headers);
    const lasting = ({ status, body }) => [status, body.id, body.revision, body.created_at];
    expect(first.status).toBeLessThan(300);
    expect(lasting(again)).toEqual(lasting(first));
  });
});

test("the WebSocket refuses no key, a key without the scope, and another namespace's workflow or session", async () => {
  const own = await belongings();
  const request = { workflow_id: own.workflow };
  const keyOf = async (scopes, namespace?) =>
    (await api.ok('POST', '/keys', { name: 'socket', scopes, namespace })).key;
  const refusal = async (first, key) =>
    (await (await openSession(api.url, 'taken', first, key)).ended).map(({ type, code }) => [type, code]);
  await (await openSession(api.url, 'taken', { workflow: chain(node('a', 'read')) })).ended;

  expect(await refusal(request, null)).toEqual([['error', 'unauthorized']]);
  expect(await refusal({ ...request, api_key: await keyOf(['read']) }, null)).toEqual([['error', 'forbidden']]);
  expect(await refusal(request, await keyOf(SCOPES, 'other'))).toEqual([['error', 'not_found']]);
  expect(await refusal({}, await keyOf(SCOPES, 'other'))).toEqual([['error', 'not_found']]);
});

test('a key is stored only as a hash, and stops working when it is revoked', async () => {
  const { id, key } = await api.ok(
    'POST',
    '/keys',
    { name: 'brief', scopes: ['read'] },
    { 'idempotency-key': 'brief' },
  );
  expect(await apiAt(api.url, key).ok('GET', '/keys/current')).toMatchObject({ name: 'brief', is_first_admin: false });
  expect(await dump(database)).not.toContain(key);
  await api.ok('DELETE', `/keys/${id}`);
  expect((await apiAt(api.url, key).send('GET', '/runs')).status).toBe(401);
});

test("namespaces have separate workspaces, and cannot call each other's servers", async () => {
  const file = (tool, params) => chain({ id: 'a', mcp_server: 'file_tools', tool, params });
  await api.run(file('write_file', { path: 'ours.txt', content: 'ours' }));
  expect((await stranger.run(file('read_file', { path: 'ours.txt' }))).status).toBe('failed');
  const refused = await stranger.send('POST', '/runs', {
    workflow: chain({ id: 'a', mcp_server: 'private', tool: 'read' }),
  });
  expect(refused).toMatchObject({ status: 422, body: { diagnostics: [{ code: 'unknown_server' }] } });
});

test('a request repeated after a crash undoes nothing that others have done since', async () => {
  const id = 'moved-on';
  const put = (name, headers?) => api.ok('PUT', `/workflows/${id}`, { ...gated(id), name }, headers);
  const remove = () => api.ok('DELETE', `/workflows/${id}`, undefined, { 'idempotency-key': 'remove' });
  const launch = () => api.ok('POST', '/runs', { workflow_id: id }, { 'idempotency-key': 'launch' });
  await put('First', { 'idempotency-key': 'put' });
  const run = await launch();
  await remove();
  await forgetReplies();
  expect((await launch()).id).toBe(run.id);
  await put('Second');

  await remove();

  expect(await put('First', { 'idempotency-key': 'put' })).toMatchObject({ name: 'First', revision: 1 });
  expect(await api.ok('GET', `/workflows/${id}`)).toMatchObject({ name: 'Second', revision: 2 });
});

test('a key without the read scope is not shown what it cancels or answers', async () => {
  const [answered, blind] = [await belongings(), await withKey(['run', 'approve'])];
  const cancelled = { run: (await blind.ok('POST', '/runs?wait=30', { workflow_id: answered.workflow })).id };
  expect((await blind.answer({ id: answered.item }, { approved: true })).body).toEqual({
    id: answered.item,
    run_id: answered.run,
    status: 'completed',
  });
  expect(await blind.ok('POST', `/runs/${cancelled.run}/cancel`, undefined, { 'idempotency-key': 'peek' })).toEqual({
    id: cancelled.run,
    status: expect.stringMatching(/^cancel/),
  });
});

test('a document that is not registered runs only for a key that may write, by every route', async () => {
  const workflow = chain(node('own', 'effect', { fail: 9 }));
  const failed = await api.run(workflow);
  const { key } = await api.ok('POST', '/keys', { name: 'assistant', scopes: ['read', 'run'] });
  const requests = [
    ['/runs', { workflow }],
    ['/runs', { source: JSON.stringify(workflow) }],
    ['/workflows/execute', { workflow }],
    ['/chats', { workflow: { name: 'A guide' } }],
    [`/runs/${failed.id}/retry`, {}],
    [`/runs/${failed.id}/retry`, { source: JSON.stringify(workflow) }],
  ];
  for (const [path, body] of requests)
    expect((await apiAt(api.url, key).send('POST', path, body)).body.detail, path).toContain('needs the write scope');
  const session = await openSession(api.url, 'own', { workflow, api_key: key }, null);
  expect(await session.ended).toMatchObject([{ type: 'error', code: 'forbidden' }]);
});

test("a document that has a registered workflow's id is not listed among that workflow's runs", async () => {
  const own = await belongings();
  const listed = async (id) => (await api.ok('GET', `/runs?workflow_id=${id}`)).map((run) => run.id);
  await api.launch(gated(own.workflow));
  const unregistered = await api.launch(gated('nobodys'));
  expect([await listed(own.workflow), await listed('nobodys')]).toEqual([[own.run], [unregistered.id]]);
});

test('without the read scope, a key cancels, retries and gives input to its own runs alone', async () => {
  await api.ok('POST', '/workflows', steps('asks', { id: 'ask', type: 'halt', reason: 'Well?' }));
  await api.ok('POST', '/workflows', steps('above', { id: 'child', type: 'workflow', workflow_id: 'asks' }));
  // Both keys have one name.
  const [owner, other] = [await withKey(['run']), await withKey(['run'])];
  const launch = async () => (await owner.ok('POST', '/runs?wait=30', { workflow_id: 'above' })).id;
  const [answered, cancelled] = [await launch(), await launch()];
  const [item] = await api.items(answered);
  const statuses = async (send) => [(await send(other)).status, (await send(owner)).status];

  expect((await other.send('POST', `/work-items/${item.id}/handoff`, { to: 'peer' })).status).toBe(404);
  expect(await statuses((key) => key.answer(item, 'Fine'))).toEqual([404, 200]);
  expect(await statuses((key) => key.send('POST', `/runs/${cancelled}/cancel`))).toEqual([404, 202]);
  await eventually(async () => expect((await api.settled(cancelled)).status).toBe('cancelled'));
  expect(await statuses((key) => key.send('POST', `/runs/${cancelled}/retry`, {}))).toEqual([404, 202]);
});

test.each([
  { name: 'admin' },
  { name: ' Admin\u200b' },
  { name: 'workflows folder' },
  { name: 'ann', roles: ['admin'] },
])('no key passes for the operator: %o', async (who) => {
  expect(await api.send('POST', '/keys', { ...who, scopes: ['approve'] })).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('stands for the operator') },
  });
});

test('revoking a key ends its streams and its waits, and not its runs', async () => {
  const { id, key } = await api.ok('POST', '/keys', { name: 'leaving', scopes: ['read', 'run', 'write'] });
  const workflow = chain(node('held', 'read', { hold: 'never' }));
  const run = await api.launch(workflow);
  const waiting = apiAt(api.url, key).send('GET', `/runs/${run.id}?wait=600`);
  const events = await fetch(`${api.url}/runs/${run.id}/events`, { headers: { authorization: `Bearer ${key}` } });
  const session = await openSession(api.url, 'leaving', { workflow, api_key: key }, null);
  await eventually(() => expect(session.messages).not.toEqual([]));

  await api.ok('DELETE', `/keys/${id}`);

  expect((await session.ended).at(-1)).toMatchObject({ type: 'error', code: 'unauthorized' });
  expect(await events.text()).not.toContain('step_ended');
  expect((await waiting).status).toBe(401);
  expect((await api.ok('POST', `/runs/${run.id}/cancel`)).status).toMatch(/^cancel/);
});
