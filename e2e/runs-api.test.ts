import { ADMIN_KEY } from '@belay/testkit';
import { expect, test } from 'vitest';
import { chain, dump, eventually, node, pagesOf, projectForTest, query, stackForFile, startEmbedded } from './stack.ts';

const { api, ledger, database, withKey, server } = await stackForFile({
  env: { OPEN: 'an-allowed-value', HIDDEN: 'a-secret-from-the-environment', SERVER_TOKEN: 'a-secret-of-the-server' },
  settings: (stdio) => ({
    allow: { env: ['OPEN'] },
    limits: { input_size: '100 KiB', document_size: '1 MiB' },
    mcp_servers: {
      down: { url: 'http://127.0.0.1:1/mcp', headers: { Authorization: 'Bearer ${SERVER_TOKEN}' } },
      keyed: { ...stdio, tools: { effect: { idempotency_argument: 'value', requires_approval: true } } },
    },
  }),
});

// A launch waits only briefly for a server that is starting.
await api.ok('GET', '/mcp/servers?wait=50');

test('twenty racing requests with one idempotency key make one run', async () => {
  const request = { workflow: chain(node('raced', 'effect')) };
  const replies = await Promise.all(
    Array.from({ length: 20 }, () => api.send('POST', '/runs', request, { 'idempotency-key': 'race' })),
  );
  expect(new Set(replies.map(({ status, text }) => `${status} ${text}`)).size).toBe(1);
  expect((await api.settled(replies[0].body.id)).status).toBe('completed');
  expect(ledger.calls('raced')).toHaveLength(1);
});

test('a launch whose gateway died before it kept the reply is finished by the repeat, as the same run', async () => {
  const launch = () =>
    api.ok('POST', '/runs?wait=30', { workflow: chain(node('resumed', 'effect')) }, { 'idempotency-key': 'died' });
  const { id } = await launch();
  await query(database, 'UPDATE idempotency_keys SET reply = NULL, locked_until = now() WHERE operation_id = $1', id);
  expect(await launch()).toMatchObject({ id, status: 'completed' });
  expect(ledger.calls('resumed')).toHaveLength(1);
});

test('a refused request does not use up its idempotency key', async () => {
  const headers = { 'idempotency-key': 'mended' };
  expect((await api.send('POST', '/runs', { workflow: chain(node('a', 'efect')) }, headers)).status).toBe(422);
  expect((await api.send('POST', '/runs', { workflow: chain(node('a', 'effect')) }, headers)).status).toBe(202);
});

test('steps=false leaves out the steps of a run, and nothing else', async () => {
  const { warnings: _, ...launched } = await api.ok('POST', '/runs?wait=30&steps=false', {
    workflow: chain(node('a', 'read')),
  });
  const whole = await api.ok('GET', `/runs/${launched.id}`);
  expect(whole).toMatchObject({ status: 'completed', steps: [{ id: 'a' }] });
  expect(launched).toEqual({ ...whole, steps: [] });
  expect(await api.ok('GET', `/runs/${launched.id}?steps=false`)).toEqual(launched);
});

test('NUL, lone surrogates, __proto__ keys and the order of keys come back unchanged', async () => {
  const value =
    '{"z":"a\\u0000b","lone":"\\ud800","__proto__":{"x":1},"constructor":{"prototype":2},"a":"${env:HIDDEN}"}';
  const workflow = JSON.stringify({
    ...chain(node('odd', 'effect', { value: '${params.odd}' }, { requires_approval: true })),
    name: 'N\0\ud800',
  });
  const { id } = await api.ok('POST', '/runs?wait=30', `{"workflow":${workflow},"input":{"odd":${value}}}`);
  const [item] = await api.items(id);
  await api.ok(
    'POST',
    `/work-items/${item.id}/complete`,
    `{"output":{"approved":true,"arguments":{"value":${value}}}}`,
  );
  const run = await api.settled(id);
  const copies = [run.input.odd, item.data.arguments.value, run.steps[0].input.value, run.output.odd.value];
  expect(copies.map((copy) => JSON.stringify(copy))).toEqual(copies.map(() => value));
});

test.each([
  ['an unknown server', { mcp_server: 'ledgr' }, 'unknown_server', 'Did you mean "ledger"?'],
  ['an unknown tool', { tool: 'upsret' }, 'unknown_tool', 'Did you mean "upsert"?'],
  [
    'a missing argument',
    { mcp_server: 'file_tools', tool: 'read_file', params: { pth: 'a' } },
    'missing_argument',
    'instead of "pth"',
  ],
  ['a variable that is not allowed', { params: { value: '${env:HIDDEN}' } }, 'not_allowed', 'allow.env'],
])('%s is refused before a run exists', async (name, fault, code, hint) => {
  const workflow = { ...chain({ ...node('a', 'effect'), ...fault }), id: name };
  const { status, body, headers } = await api.send('POST', '/runs', { workflow });
  expect([status, headers.get('content-type')]).toEqual([422, 'application/problem+json; charset=utf-8']);
  expect(body).toMatchObject({
    code: 'invalid_workflow',
    diagnostics: [{ code, hint: expect.stringContaining(hint) }],
  });
  expect(await api.ok('POST', '/workflows/validate', workflow)).toMatchObject({ valid: false, errors: [{ code }] });
  expect(await api.ok('GET', `/runs?workflow_id=${name}`)).toEqual([]);
});

test('a server that is down gives a warning, and the run is accepted', async () => {
  const workflow = chain({ ...node('a', 'effect'), mcp_server: 'down' });
  expect(await api.ok('POST', '/workflows/validate', workflow)).toMatchObject({
    valid: true,
    warnings: [{ code: 'server_down' }],
  });
  expect(await api.ok('GET', '/mcp/servers')).toContainEqual({
    name: 'down',
    status: 'down',
    tool_count: null,
    error: expect.any(String),
  });
  const { id } = await api.launch(workflow);
  await api.ok('POST', `/runs/${id}/cancel`);
  expect((await api.settled(id)).status).toBe('cancelled');
});

test('only the first admin key makes a workflow trusted, and no secret is recorded or shown', async () => {
  const workflow = chain(
    node('leak', 'effect', { value: '${env:HIDDEN} ${env:OPEN}' }),
    node('tell', 'decline', { value: '${env:SERVER_TOKEN}' }),
  );
  expect((await (await withKey(['admin'])).send('POST', '/runs?trusted=true', { workflow })).status).toBe(403);

  const { body: run, text } = await api.send('POST', '/runs?trusted=true&wait=30', { workflow });

  expect(ledger.calls('leak')[0].arguments.value).toBe('a-secret-from-the-environment an-allowed-value');
  expect(run.steps[0]).toMatchObject({
    input: { value: '${env:HIDDEN} ${env:OPEN}' },
    output: { value: '[secret:HIDDEN] [secret:OPEN]' },
  });
  expect(run.error.message).toContain('[secret:SERVER_TOKEN]');
  const everything = text + (await dump(database)) + server.process.stdout + server.process.stderr;
  for (const secret of ['a-secret-', ADMIN_KEY]) expect(everything).not.toContain(secret);
});

test('a gate in the settings cannot be lifted, and the idempotency argument is filled in', async () => {
  const { id, status } = await api.run(
    chain({ ...node('keyed', 'effect', {}, { requires_approval: false }), mcp_server: 'keyed' }),
  );
  expect([status, ledger.calls('keyed')]).toEqual(['waiting', []]);
  const [item] = await api.items(id);
  expect(await api.answer(item, { approved: 'yes' })).toMatchObject({ status: 422, body: { code: 'invalid_output' } });
  expect((await api.answer(item, { approved: true })).body).toMatchObject({
    status: 'completed',
    completed_by: 'admin',
  });
  expect((await api.settled(id)).output.keyed.value).toBe(`${id}/keyed`);
  expect(await api.answer(item, { approved: true })).toMatchObject({ status: 409, body: { code: 'item_closed' } });
});

test('cancelling reaches a call in flight, and a run that has completed is a conflict', async () => {
  const { id } = await api.launch(chain(node('cancelled', 'effect', { hold: 'never' }), node('unreached', 'effect')));
  await eventually(() => expect(ledger.calls('cancelled')).toHaveLength(1));
  await api.ok('POST', `/runs/${id}/cancel`);
  expect(await api.settled(id)).toMatchObject({
    status: 'cancelled',
    steps: [{ status: 'cancelled', error: { outcome: 'unknown' } }],
  });
  await eventually(() =>
    expect(ledger.entries()).toContainEqual(expect.objectContaining({ event: 'cancelled', label: 'cancelled' })),
  );
  const done = await api.run(chain(node('a', 'read')));
  expect(await api.send('POST', `/runs/${done.id}/cancel`)).toMatchObject({ status: 409, body: { code: 'run_ended' } });
});

test('runs are listed newest first, by filter and in pages, without their steps', async () => {
  const ids = [];
  for (const fail of [0, 99, 0, 0, 99])
    ids.unshift((await api.run({ ...chain(node('listed', 'read', { fail })), id: 'listed' })).id);
  const all = await pagesOf(api, '/runs?workflow_id=listed&limit=2');
  expect(all.map((page) => page.map(({ id }) => id))).toEqual([ids.slice(0, 2), ids.slice(2, 4), ids.slice(4)]);
  expect(all[0][0]).not.toHaveProperty('steps');
  expect((await api.ok('GET', '/runs?workflow_id=listed&status=failed,cancelled')).map(({ id }) => id)).toEqual([
    ids[0],
    ids[3],
  ]);
  expect(await api.ok('GET', `/runs?workflow_id=listed&created_before=${all[2][0].created_at}`)).toEqual([]);
  expect(await api.send('GET', '/runs?status=done')).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('status') },
  });
});

test('a run carries its latest 1,000 steps, and the steps route has them all', async () => {
  const ids = Array.from({ length: 1200 }, (_, n) => `n${n}`);
  const run = await api.run({ name: 'Wide', nodes: ids.map((id) => node(id, 'noop')) });
  expect(run.steps.map(({ id }) => id)).toEqual(ids.slice(200));
  const steps = (await pagesOf(api, `/runs/${run.id}/steps?limit=500`)).flat();
  expect(steps.map(({ id, status }) => [id, status])).toEqual(ids.map((id) => [id, 'completed']));
});

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const small = JSON.stringify(chain(node('a', 'read')));
const bomb = `name: x\nnodes: []\na0: &a0 [x,x,x,x,x,x,x,x,x]\n${Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n')}`;

test.each([
  ['input size', '/runs', `{"workflow":${small},"input":{"a":"${'x'.repeat(110_000)}"}}`, 413, 'limits.input_size'],
  ['input nesting', '/runs', `{"workflow":${small},"input":{"a":${nested(20_000)}}}`, 413, 'levels deep'],
  ['document size', '/workflows', `name: ${'x'.repeat(1_100_000)}`, 422, 'limits.document_size'],
  ['document nesting', '/workflows', `{"name":"x","nodes":${nested(100_000)}}`, 422, 'limits.document_nesting'],
  [
    'nesting in a request',
    '/runs',
    `{"workflow":{"name":"x","nodes":${nested(100_000)}}}`,
    413,
    'limits.document_nesting',
  ],
  ['alias expansion', '/workflows', bomb, 422, 'limits.alias_expansion'],
  ['request size', '/runs', 'x'.repeat(2_300_000), 413, 'limits.document_size'],
  ['JSON syntax', '/runs', '{"workflow": ', 400, 'not JSON'],
])('a request past the bounds of %s is refused by name', async (_, path, body, status, named) => {
  expect(await api.send('POST', path, body)).toMatchObject({
    status,
    body: { detail: expect.stringContaining(named) },
  });
});

test('a key past its rate gets 429 with Retry-After, and other keys do not', async () => {
  const { project } = await projectForTest({ settings: { limits: { requests_per_second: 3 } } });
  const { api: limited } = await startEmbedded(project);
  const { key } = await limited.ok('POST', '/keys', { name: 'calm', scopes: ['read'] });
  const replies = await Promise.all(Array.from({ length: 60 }, () => limited.send('GET', '/keys/current')));
  const refused = replies.find(({ status }) => status === 429)!;
  expect([refused.headers.get('retry-after'), refused.body.detail]).toEqual([
    '1',
    expect.stringContaining('limits.requests_per_second'),
  ]);
  expect((await limited.send('GET', '/runs', undefined, { authorization: `Bearer ${key}` })).status).toBe(200);
});
