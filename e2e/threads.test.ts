import { startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { eventually, pagesOf, query, stackForFile, startEmbedded, steps } from './stack.ts';

const model = await startModelMock();
afterAll(() => model.close());
const { api, withKey, project, database, server } = await stackForFile({ settings: { models: model.settings } });

const ask = (id = 'ask') => ({ id, type: 'agent', agent_id: 'clerk', prompt: '$input.say', thread: '$input.on' });
const desk = (id, ...list) => ({
  ...steps(id, ...list),
  inputs: { say: { type: 'string' }, on: { type: 'string', required: false } },
  agents: { clerk: {} },
});
await api.ok('POST', '/workflows', desk('desk', ask()));
await api.ok('POST', '/workflows', desk('breaks', ask(), { id: 'boom', type: 'workflow', workflow_id: 'missing' }));
const start = (say, on?, workflow_id = 'desk') => api.ok('POST', '/runs', { workflow_id, input: { say, on } });
const tell = async (...given: Parameters<typeof start>) => api.settled((await start(...given)).id);
const said = async (name) => (await api.ok('GET', `/threads/${name}`)).messages.map(({ content }) => content);
const lastRequest = () => JSON.stringify(model.requests.at(-1));
const inLine = (count) =>
  eventually(async () => expect(await query(database, 'SELECT FROM thread_holds')).toHaveLength(count));
const answerAllBut = (held) => model.script(({ prompt }) => (prompt === held ? new Promise(() => {}) : 'ok'));

test('runs continue a thread, which can be read and deleted only within its namespace and scopes', async () => {
  model.script(() => 'ok');
  expect(await tell('apples', 'a')).toMatchObject({ status: 'completed' });
  await tell('pears', 'a');
  expect(lastRequest()).toContain('apples');
  for (const other of ['b', undefined]) {
    expect(await tell('plums', other)).toMatchObject({ status: 'completed' });
    expect(lastRequest()).not.toContain('apples');
  }
  expect(await said('a')).toEqual(['apples', 'ok', 'pears', 'ok']);
  expect((await pagesOf(api, '/threads?limit=1')).flat().map(({ name }) => name)).toEqual(['b', 'a']);
  expect((await tell('x', '')).error.code).toBe('bad_thread');
  const stranger = await withKey(['read', 'write'], { namespace: 'other' });
  const [{ id }] = await api.ok('GET', '/threads?name=a');
  expect(await stranger.ok('GET', '/threads')).toEqual([]);
  for (const method of ['GET', 'DELETE']) {
    expect((await stranger.send(method, `/threads/${id}`)).status).toBe(404);
    expect((await (await withKey(['run'])).send(method, `/threads/${id}`)).status).toBe(403);
  }
  await api.ok('DELETE', `/threads/${id}`);
  expect(await api.ok('GET', '/audit?action=thread.deleted')).toMatchObject([{ target: id }]);
  await tell('figs', 'a');
  expect(await said('a')).toEqual(['figs', 'ok']);
});

test('a retry that reuses a step adds nothing twice, though the thread has moved on', async () => {
  model.script(() => 'ok');
  const failed = await tell('one', 'again', 'breaks');
  await tell('two', 'again', 'breaks');
  await api.settled((await api.ok('POST', `/runs/${failed.id}/retry`, {})).id);
  expect([await said('again'), model.requests.length]).toEqual([['one', 'ok', 'two', 'ok'], 2]);
});

test("a thread's hundredth run stores no more than its first, but for the digits of its position", async () => {
  model.script(() => 'ok');
  const bytes = `SELECT ((SELECT sum(length(events) + length(records)) FROM journal WHERE run_id = $1)
    + (SELECT COALESCE(sum(length(state)), 0) FROM snapshots WHERE run_id = $1)
    + (SELECT sum(length(body) + length(compaction)) FROM thread_entries WHERE run_id = $1))::int AS bytes`;
  const first = await tell('hello', 'long');
  await query(
    database,
    `INSERT INTO thread_entries SELECT thread_id, n, namespace, key, n - 1, gen_random_uuid(), path, peer,
    remote_context, body, compaction, created_at FROM thread_entries, generate_series(2, 99) n WHERE run_id = $1`,
    first.id,
  );
  await query(database, "UPDATE threads SET length = 99 WHERE name = 'long'");
  const last = await tell('hello', 'long');
  expect(lastRequest().match(/hello/g)?.length).toBeGreaterThanOrEqual(100);
  const [[before], [after]] = [await query(database, bytes, first.id), await query(database, bytes, last.id)];
  expect(after.bytes).toBeLessThan(before.bytes * 1.02);
});

test('runs take a thread in order, and a cancelled step leaves it as it was, also across kill -9', async () => {
  answerAllBut('stuck');
  await tell('first', 'line');
  const runs = [];
  for (const say of ['stuck', 'second', 'third']) {
    runs.push(await start(say, 'line'));
    await inLine(runs.length);
  }
  expect((await api.send('DELETE', '/threads/line')).body.code).toBe('thread_in_use');
  await eventually(async () =>
    expect(await query(database, "SELECT FROM runs WHERE state = 'parked'")).toHaveLength(2),
  );
  await server.process.stop('SIGKILL');
  const { api: next } = await startEmbedded(project);
  await next.ok('POST', `/runs/${runs[0].id}/cancel`, {});
  expect(await next.settled(runs[2].id)).toMatchObject({ status: 'completed' });
  const { messages } = await next.ok('GET', '/threads/line');
  expect(messages.map(({ content }) => content)).toEqual(['first', 'ok', 'second', 'ok', 'third', 'ok']);
  await inLine(0);
});
