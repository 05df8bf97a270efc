import { createHmac, randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { apiAt, eventually, query, stackForFile, steps } from './stack.ts';

const [ONE, TWO] = ['the-secret-of-one-sender', 'the-secret-of-another-sender'];
const { api, withKey, project, database } = await stackForFile({
  env: { ONE, TWO },
  settings: { allow: { webhook_secrets: ['ONE', 'TWO'] }, limits: { stored_events: 20 } },
});

const wait = (id, key, more = {}) => ({ id, type: 'event', name: 'paid', key, output: id, ...more });
const done = (result) => ({ id: 'done', type: 'end', result });
const send = (key, data, headers?) => api.send('POST', '/events', { name: 'paid', key, data }, headers);
const ended = (id) =>
  eventually(async () => {
    const run = await api.settled(id);
    expect(run.ended_at).not.toBeNull();
    return run;
  });
function post(id, body, secret, messageId) {
  const at = Math.floor(Date.now() / 1000);
  const signature = createHmac('sha256', secret).update(`${messageId}.${at}.${body}`).digest('base64');
  const headers = { 'webhook-id': messageId, 'webhook-timestamp': `${at}`, 'webhook-signature': `v1,${signature}` };
  return apiAt(api.url, '').send('POST', `/hooks/${id}`, body, headers);
}

test('a run waits parked with no work item, and takes each event once, in order', async () => {
  await send(42, 'too early');
  const run = await api.run(steps('twice', wait('a', 42), wait('b', '42'), done(['$a', '$b'])));
  expect(run).toMatchObject({ status: 'waiting', steps: [{ status: 'waiting', event: { name: 'paid', key: '42' } }] });
  expect(await api.items(run.id)).toEqual([]);
  await eventually(async () =>
    expect(await query(database, 'SELECT state, due_at FROM runs WHERE id = $1', run.id)).toEqual([
      { state: 'parked', due_at: null },
    ]),
  );
  const once = { 'idempotency-key': randomUUID() };
  expect([(await send('42', 1, once)).status, (await send('42', 1, once)).status]).toEqual([202, 202]);
  expect(await project.run(['events', 'send', 'paid', '--key', '42', '--data', '2'])).toMatchObject({ code: 0 });
  expect(await ended(run.id)).toMatchObject({ status: 'completed', output: [1, 2] });
  expect(await api.ok('GET', `/runs/${run.id}/test`)).toMatchObject({
    problems: [],
    cases: [{ events: [{ data: 1 }, { data: 2 }] }],
  });
});

test('the scheduler tells the runs of an event whose sender died just after storing it', async () => {
  const run = await api.run(steps('orphan', { id: 'a', type: 'event', name: 'orphaned', output: 'a' }, done('$a')));
  await query(
    database,
    "SELECT store_event($1, 'default', 'orphaned', 'null', '', '5', false, 20, 1000)",
    randomUUID(),
  );
  expect((await ended(run.id)).output).toBe(5);
});

test('a retry keeps the event that it took, and finds one that came after its timeout', async () => {
  const run = await api.run(steps('retried', wait('a', 'r'), wait('b', 'r', { timeout: 0.5 }), done(['$a', '$b'])));
  await send('r', 1);
  expect((await ended(run.id)).error).toMatchObject({ code: 'timed_out', step: 'b' });
  expect((await api.ok('GET', `/runs/${run.id}/test`)).problems).toEqual([]);
  await send('r', 2);
  const retry = await ended((await api.ok('POST', `/runs/${run.id}/retry`, {})).id);
  expect(retry).toMatchObject({ output: [1, 2], steps: [{ reused: true }, { reused: false }, {}] });
});

test('a parent waits while its child does, and belay run says what a run waits for', async () => {
  const child = steps('child', wait('a', 'c'), done('$a'));
  await api.ok('PUT', '/workflows/child', child);
  const parent = await api.run(
    steps('parent', { id: 'sub', type: 'workflow', workflow_id: 'child', output: 'got' }, done('$got')),
  );
  expect(parent.status).toBe('waiting');
  const shown = await project.run(['run', 'child']);
  expect(shown).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(
      'a waits for the event "paid" with the key "c". Send it with: belay events send paid --key c\n',
    ),
  });
  await send('c', 'hello');
  expect((await ended(parent.id)).output).toBe('hello');
});

test('a webhook sends one event for a delivery, and two senders may use the same id', async () => {
  const event = { name: 'paid', key: '${{ body.order }}' };
  const triggers = ['ONE', 'TWO'].map((name) => ({
    webhook: { secret: `\${env:${name}}`, event, input: '${{ body.n }}' },
  }));
  await api.ok('PUT', '/workflows/hooked', {
    ...steps('hooked', wait('a', 9), wait('b', 9), wait('c', 9), wait('d', 9), done(['$a', '$b', '$c', '$d'])),
    triggers,
  });
  const run = await api.ok('POST', '/runs', { workflow_id: 'hooked' });
  for (const [n, secret, id] of [
    [1, ONE, 'm1'],
    [1, ONE, 'm1'],
    [2, TWO, 'm1'],
    [2, TWO, 'm1'],
    [3, ONE, 'm2'],
    [3, TWO, 'm2'],
    [4, TWO, 'm3'],
  ])
    expect(await post('hooked', JSON.stringify({ order: 9, n }), secret, id)).toMatchObject({
      status: 202,
      body: { id: null },
    });
  expect((await ended(run.id)).output).toEqual([1, 2, 3, 4]);
  expect(await api.ok('GET', '/runs?workflow_id=hooked')).toHaveLength(1);
});

test("two senders' concurrent deliveries with one id start a run each", async () => {
  const triggers = ['ONE', 'TWO'].map((name) => ({ webhook: { secret: `\${env:${name}}` } }));
  await api.ok('PUT', '/workflows/shared', { ...steps('shared', done(1)), triggers });
  const replies = await Promise.all(
    [ONE, TWO, ONE, TWO].map((secret) => post('shared', `{"n":${secret.length}}`, secret, '1')),
  );
  const [a, b, ...repeats] = replies.map(({ body }) => body.id);
  expect(a).not.toBe(b);
  expect(repeats).toEqual([a, b]);
});

test('sending needs the scope, a usable key and room, which comes back when no run can take the events', async () => {
  expect((await (await withKey(['run', 'read'])).send('POST', '/events', { name: 'paid' })).status).toBe(403);
  for (const key of [true, '', {}]) expect((await send(key, 1)).body.detail).toContain('must be text or a number');

  const tenant = await withKey(['events', 'run', 'write', 'read'], { namespace: 'full' });
  const run = await tenant.run(steps('keeper', wait('a', 'x'), wait('b', 'z')));
  const sendTo = async (key) => (await tenant.send('POST', '/events', { name: 'paid', key })).status;
  const statuses = [await sendTo('x')];
  for (let n = 0; n < 20; n++) statuses.push(await sendTo(n));
  expect(statuses).toEqual([...Array(20).fill(202), 429]);
  expect((await tenant.send('POST', '/events', { name: 'paid' })).body.detail).toContain(run.id);
  await tenant.ok('POST', `/runs/${run.id}/cancel`);
  await eventually(async () => expect(await sendTo('y')).toBe(202));
});
