import { ADMIN_KEY } from '@belay/testkit';
import { expect, test } from 'vitest';
import { openSession } from './sockets.ts';
import { apiAt, chain, dump, eventually, node, pagesOf, projectForTest, stackForFile, startEmbedded } from './stack.ts';

const [SECRET, SHORT_SECRET] = ['a-"long"-secret-of-the-server', 'guessable'];
const { api, database } = await stackForFile({
  settings: (ledger) => ({
    mcp_servers: {
      ledger: { ...ledger, env: { ...ledger.env, TOKEN: SECRET, PASSWORD: SHORT_SECRET } },
      silent: { command: process.execPath, args: ['-e', 'process.stdin.resume()'] },
    },
  }),
});
await api.ok('GET', '/mcp/servers/ledger/tools');
const echo = chain(node('a', 'read', { value: '${params.word}' }));
const gated = chain(node('gate', 'noop', { value: '${params.word}' }, { requires_approval: true }));
const codesOf = (diagnostics) => diagnostics.map(({ code }) => code);

test('a server that never answers gives a warning, and is listed as pending', async () => {
  const workflow = { ...chain({ ...node('a', 'read'), mcp_server: 'silent' }), id: 'silent' };
  const warnings = [{ code: 'server_down', message: expect.stringContaining('has not listed its tools yet') }];
  expect(await api.ok('POST', '/workflows', workflow)).toMatchObject({ warnings });
  const run = await api.ok('POST', '/runs', { workflow_id: 'silent' });
  expect(run).toMatchObject({ warnings });
  expect(await api.ok('GET', '/mcp/servers')).toContainEqual(
    expect.objectContaining({ name: 'silent', status: 'pending' }),
  );
  await api.ok('POST', `/runs/${run.id}/cancel`);
});

test('launch, execute and the WebSocket pass on warnings', async () => {
  const request = { workflow: chain({ ...node('a', 'read'), colour: 'red' }) };
  const warnings = [expect.objectContaining({ message: expect.stringContaining('colour') })];
  expect(await api.ok('POST', '/runs?wait=30', request, { 'idempotency-key': 'warned' })).toMatchObject({ warnings });
  expect(await api.ok('POST', '/workflows/execute', request)).toMatchObject({ warnings });
  const messages = await (await openSession(api.url, 'warned', request)).ended;
  expect([messages[0], messages.at(-1)]).toMatchObject([{ type: 'warnings', warnings }, { result: { warnings } }]);
});

test('errors of structure, of trust and of tools are reported together', async () => {
  const workflow = {
    name: 'Faulty',
    nodes: [node('a', 'raed'), node('b', 'read', { value: '${env:HOME}' })],
    edges: [{ source: 'a', target: 'nowhere' }],
  };
  const { errors } = await api.ok('POST', '/workflows/validate', workflow);
  expect(codesOf(errors)).toEqual(expect.arrayContaining(['unknown_tool', 'not_allowed', 'unknown_node']));
  expect((await api.send('POST', '/runs', { workflow })).body.diagnostics).toEqual(errors);
});

test('a long secret is refused wherever a caller puts it, and a short one is not confirmed', async () => {
  const [item] = await api.items((await api.run(gated, { word: 1 })).id);
  const holding = chain(node('a', 'read', { value: `Bearer ${SECRET}` }));
  const replies = [
    await api.send('POST', '/runs', { workflow: echo, input: { word: SECRET } }),
    await api.send('POST', '/workflows/execute', { workflow: echo, params: { word: { [ADMIN_KEY]: 1 } } }),
    await api.send('POST', '/runs', { workflow: holding }),
    await api.send('POST', '/workflows', JSON.stringify(holding).replace('secret', '\\u0073ecret')),
    await api.send('POST', '/workflows/validate', `// ${SECRET}\n${JSON.stringify(echo)}`),
    await api.send('POST', '/keys', { name: SECRET, scopes: ['read'] }),
    await api.answer(item, { approved: true, comment: SECRET }),
  ];
  expect(replies.map(({ status, body }) => [status, body.code])).toEqual(replies.map(() => [422, 'contains_secret']));
  expect(replies.map(({ text }) => text).join() + (await dump(database))).not.toContain('secret-of-the-server');
  expect((await api.send('POST', '/runs', { workflow: echo, input: { word: SHORT_SECRET } })).status).toBe(202);
});

test('pages of large items are cut short, and miss nothing', async () => {
  const input = { word: 'x'.repeat(3_000_000) };
  const ids = [];
  for (let n = 0; n < 3; n++) ids.push((await api.run({ ...gated, id: 'large' }, input)).id);
  const runs = await pagesOf(api, '/runs?workflow_id=large');
  expect(runs.map((page) => page.map(({ id }) => id))).toEqual([[ids[2], ids[1]], [ids[0]]]);
  const items = await pagesOf(api, '/work-items');
  expect(items.length).toBeGreaterThan(1);
  expect(
    items
      .flat()
      .map(({ run_id }) => run_id)
      .slice(-3),
  ).toEqual(ids);

  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const run = await api.run(chain(...names.map((id) => node(id, 'noop', { value: '${params.word}' }))), {
    word: 'x'.repeat(1_500_000),
  });
  const steps = await pagesOf(api, `/runs/${run.id}/steps`);
  expect(steps.flat().map(({ id, status }) => [id, status])).toEqual(names.map((id) => [id, 'completed']));
  expect(Math.max(...steps.map((page) => page.length))).toBe(2);
  expect(run.steps.length).toBeLessThan(6);
  expect(run.steps).toEqual(steps.flat().slice(-run.steps.length));
});

test('execute takes input as well as params', async () => {
  const { results } = await api.ok('POST', '/workflows/execute', { workflow: echo, input: { word: 'hi' } });
  expect(results.a.value).toBe('hi');
});

test('null in an optional field counts as no field, but a null answer is an answer', async () => {
  const request = { workflow: echo, workflow_id: null, source: null, job: null, params: null, input: { word: 'hi' } };
  expect((await api.ok('POST', '/workflows/execute', request)).results.a.value).toBe('hi');
  expect(await (await openSession(api.url, 'nulls', { ...request, api_key: null })).closeCode).toBe(1000);
  const key = await api.ok('POST', '/keys', { name: 'plain', scopes: ['read'], roles: null, namespace: null });
  expect(key).toMatchObject({ roles: [], namespace: 'default' });
  const run = await api.run(gated, { word: 1 });
  expect((await api.answer((await api.items(run.id))[0], null)).body.code).toBe('invalid_output');
  await api.ok('POST', `/runs/${run.id}/cancel`);
});

const withWord = (json) => `{"workflow":${JSON.stringify(echo)},"input":{"word":${json}}}`;

test.each(['9007199254740991', '0.12345678901234568', '"\\" 1e999 12345678901234567891"'])(
  'the value %s is kept',
  async (json) => {
    expect((await api.send('POST', '/runs', withWord(json))).text).toContain(`"word":${json}`);
  },
);

test.each([
  ['POST /runs', { workflow: echo, job: 'j' }, 422, 'only a guide has jobs'],
  ['POST /workflows/execute', { workflow: echo, job: 'j' }, 422, 'only a guide has jobs'],
  ['POST /workflows/execute', { workflow: echo, input: {}, params: {} }, 422, 'not both'],
  ['POST /runs?trusted=perhaps', { workflow: echo }, 422, 'trusted: must be true or false'],
  ['GET /runs?staus=failed', undefined, 422, 'Did you mean "status"?'],
  ['GET /keys/current?limit=1', undefined, 422, 'It takes none'],
  ['GET /runs?created_after=0000-01-01', undefined, 422, 'created_after: must be in the years'],
  ['GET /runs?created_before=9999-12-31T23:00:00-05:00', undefined, 422, 'created_before: must be in the years'],
  ['GET /runs?limit=many', undefined, 422, 'limit: must be a number'],
  ['GET /runs?limit=1e300', undefined, 422, 'valid. limit: must be at most 1000'],
  ['GET /workflows/a/revisions/0', undefined, 422, 'revision must be at least 1'],
  ['POST /runs', [], 422, 'The body must be an object'],
  ['POST /runs', { workflow: echo, inptu: {} }, 422, 'The body has no field "inptu". Did you mean "input"?'],
  ['POST /keys', { name: null, scopes: ['all'] }, 422, 'name: must be text; scopes.0: must be one of read, run,'],
  ['POST /work-items/a/handoff', {}, 422, 'to: is required'],
  ['GET /runs/%zz', undefined, 400, '%25'],
  ['GET /ws/execute/plain', undefined, 426, 'is a WebSocket'],
])('%s is refused with a problem that names the cause (%#)', async (request, body, status, named) => {
  const [method, path] = request.split(' ');
  expect(await api.send(method, path, body)).toMatchObject({
    status,
    body: { detail: expect.stringContaining(named) },
  });
});

test('the root leads to the documentation', async () => {
  expect((await fetch(api.url, { redirect: 'manual' })).headers.get('location')).toBe('/console');
});

test('the OpenAPI document tells what the routes do, and its example runs', async () => {
  const { paths } = await api.ok('GET', '/docs/openapi.json');
  const { post: launch, get: list } = paths['/runs'];
  const ids = Object.values<object>(paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(ids.filter((id, index) => !/^[a-z][A-Za-z]+$/.test(id) || ids.indexOf(id) !== index)).toEqual([]);
  expect(launch.operationId).toBe('launchRun');
  expect(Object.keys(launch.responses)).toEqual(['200', '202', 'default']);
  expect(Object.keys(paths['/workflows/{id}'].put.responses)).toEqual(['200', '201', 'default']);
  expect(list.responses[200].headers).toHaveProperty('Link');
  for (const { responses } of [launch, paths['/runs/{id}/events'].get])
    expect(Object.keys(responses.default.content)).toEqual(['application/problem+json']);
  expect(launch.parameters.find(({ name }) => name === 'trusted').schema.type).toBe('boolean');
  const { example } = launch.requestBody.content['application/json'].schema;
  expect(await api.ok('POST', '/runs?wait=30', example)).toMatchObject({ status: 'completed', warnings: [] });
});

test('the OpenAPI document describes streams, MCP and health as they answer, in patterns that any tool reads', async () => {
  const { body, text } = await api.send('GET', '/docs/openapi.json');
  const { '/mcp': mcp, '/runs/{id}/events': events, '/readyz': ready } = body.paths;
  for (const { responses } of [mcp.get, mcp.post, events.get])
    expect(responses[200].content['text/event-stream'].schema.$ref).toBe('#/components/schemas/ServerSentEvent');
  for (const [, name] of text.matchAll(/"#\/components\/schemas\/(\w+)"/g))
    expect(body.components.schemas).toHaveProperty(name);
  expect(Object.keys(mcp.delete.responses)[0]).toBe(String((await api.send('DELETE', '/mcp')).status));
  expect(Object.keys(mcp.post.responses['4XX'].content)).toContain('application/json');
  expect(Object.keys(ready.get.responses)).toEqual(['200', '503']);
  expect(text).not.toContain('\\p{');
});

test('a key with 1,000 streams open gets no more until one closes, and other keys do', async () => {
  const { key } = await api.ok('POST', '/keys', { name: 'greedy', scopes: ['read', 'run'] });
  const path = `/runs/${(await api.run(echo, { word: 1 })).id}/events`;
  const statusOfEvents = async () => (await apiAt(api.url, key).send('GET', path)).status;
  const sessions = [];
  while (sessions.length < 1000)
    sessions.push(
      ...(await Promise.all(Array.from({ length: 100 }, () => openSession(api.url, 'idle', undefined, key)))),
    );

  // A socket counts once its key is known. Keys are looked up in order, so this comes after them all.
  await apiAt(api.url, key).ok('GET', '/keys/current');

  expect(await statusOfEvents()).toBe(429);
  const refused = await openSession(api.url, 'more', undefined, key);
  expect([await refused.closeCode, refused.messages[0].code]).toEqual([1013, 'too_many_streams']);
  expect((await api.send('GET', path)).status).toBe(200);

  for (const { socket } of sessions) socket.terminate();
  await eventually(async () => expect(await statusOfEvents()).toBe(200));
});

test.each(['/mcp/servers?wait=0&', '/mcp/servers/ledger/tools?', '/workflows/examples?', '/workflows/templates?'])(
  '%s comes whole, or in pages if a limit is given',
  async (path) => {
    const [whole, ...more] = await pagesOf(api, path);
    expect([whole.length > 1, more]).toEqual([true, []]);
    const pages = await pagesOf(api, `${path}limit=1`);
    expect(pages.map((page) => page.map(({ name }) => name))).toEqual(whole.map(({ name }) => [name]));
  },
);

test("a call that outlasts the default timeout names that limit, and one that outlasts its step's does not", async () => {
  const { project } = await projectForTest({ settings: { limits: { call_timeout: 0.2 } } });
  const { api: hasty } = await startEmbedded(project);
  const failureOf = async (options) => (await hasty.run(chain(node('a', 'read', { hold: 'never' }, options)))).error;
  expect(await failureOf({})).toMatchObject({
    code: 'timed_out',
    message: expect.stringContaining('limits.call_timeout'),
  });
  expect((await failureOf({ timeout: 0.1 })).message).toMatch(/within 0.1 s\.$/);
});
