import { randomUUID } from 'node:crypto';
import { createClient } from '@belay/client';
import { ADMIN_KEY, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { startOtherAgent } from './other-agent.ts';
import { dump, eventually, pagesOf, query, stackForFile, startEmbedded, steps } from './stack.ts';

const [model, peer] = await Promise.all([startModelMock(), startOtherAgent()]);
afterAll(() => Promise.all([model.close(), peer.close()]));
const SECRET = 'a-secret-that-no-thread-may-hold';
const { api, withKey, project, database, server } = await stackForFile({
  settings: {
    models: { ...model.settings, info: { 'mock/narrow': { context_window: 2000 } } },
    a2a_agents: { peer: { url: peer.url, headers: { 'x-token': '${PEER_TOKEN}' } } },
    limits: { run_size: 200_000, result_size: 100_000 },
  },
  env: { PEER_TOKEN: SECRET },
});
const open = await browserForFile(api.url);

const ask = (id = 'ask', more = {}) => ({
  id,
  type: 'agent',
  agent_id: 'clerk',
  prompt: '$input.say',
  thread: '$input.on',
  ...more,
});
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
const register = (workflow) => api.ok('POST', '/workflows', workflow);
const COMPLETED = { status: 'completed' };
const latest = ({ messages }) => messages.at(-1).content;
const answerAllBut = (held) => model.script((request) => (latest(request) === held ? new Promise(() => {}) : 'ok'));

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

test('a workflow served over A2A remembers a conversation, also in a retry, and no other caller can enter it', async () => {
  const answer = ask('ask', { prompt: '$input.message', thread: '${{ run.context_id }}' });
  await register({ ...desk('served', answer), inputs: { message: { type: 'string' } } });
  model.script((request) => (latest(request) === 'broken' ? { status: 400 } : 'ok'));
  const send = async (caller, text, contextId?) => {
    const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], contextId };
    const call = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } };
    return (await caller.ok('POST', '/a2a/workflows/served', call, { 'a2a-version': '1.0' })).result.task;
  };
  const [ada, bob] = [await withKey(['run']), await withKey(['run'])];
  const { contextId } = await send(ada, 'apples');
  await send(bob, 'plums', contextId);
  expect(lastRequest()).not.toContain('apples');
  await send(bob, 'figs', contextId);
  expect(lastRequest()).toContain('plums');
  await send(ada, 'pears', contextId);
  let { runId } = (await send(ada, 'broken', contextId)).metadata;
  const retry = async () => (await api.settled((await api.ok('POST', `/runs/${runId}/retry`, {})).id)).id;
  runId = await retry();
  model.script(() => 'ok');
  await retry();
  expect(await said(contextId)).toEqual(['apples', 'ok', 'pears', 'ok', 'broken', 'ok']);
});

test.each([
  ['a2a', { agent: 'peer', message: '$input.say' }],
  ['handoff', { to: 'peer', context: '$input.say', output: 'reply' }],
])('%s steps keep one contextId of the other agent for each thread', async (type, fields) => {
  await register(desk(type, { id: 'call', type, ...fields, thread: '$input.on' }));
  peer.messages.length = 0;
  for (const on of [type, 'another', type, undefined, type])
    expect(await tell('hi', on, type)).toMatchObject(COMPLETED);
  const contexts = peer.messages.map(({ contextId }) => contextId);
  expect(contexts.map((id) => contexts.indexOf(id))).toEqual([0, 1, 0, 3, 0]);
  expect(await said(type)).toHaveLength(6);
});

test.each([
  ['a2a', { agent: 'peer', message: 'Hello' }],
  ['handoff', { to: 'peer' }],
])("%s steps add nothing if the other agent's answer does not fit", async (type, fields) => {
  const output = { key: 'reply', schema: { type: 'integer' } };
  const run = await api.run(desk('unfit', { id: 'call', type, ...fields, thread: 'unfit', output }), { say: '' });
  expect(run.error.code).toBe('invalid_output');
  expect(await api.ok('GET', '/threads?name=unfit')).toEqual([]);
});

test('an a2a step on a thread is undone, reused and done again as any other is', async () => {
  const call = { id: 'call', type: 'a2a', agent: 'peer', message: '$input.say', thread: '$input.on' };
  const boom = { id: 'boom', type: 'workflow', workflow_id: 'missing' };
  await register(desk('undoes', { ...call, compensate: { message: 'Undo' } }, boom));
  await register(desk('redoes', { id: 'first', type: 'assign', set: { a: 1 } }, call, boom));
  const sent = () => peer.messages.map(({ parts }) => parts[0].text);
  peer.messages.length = 0;
  await tell('Book', 'undone', 'undoes');
  expect(sent()).toEqual(['Book', 'Undo']);
  peer.messages.length = 0;
  const retry = async ({ id }, how) => api.settled((await api.ok('POST', `/runs/${id}/retry`, how)).id);
  const reused = await retry(await retry(await tell('Pay', 'redone', 'redoes'), {}), { from_step: 'first' });
  expect([sent(), await said('redone')]).toEqual([['Pay'], ['Pay', 'Pay']]);
  await retry(reused, { from_step: 'call' });
  expect([sent(), (await said('redone')).length]).toEqual([['Pay', 'Pay'], 4]);
});

test('a handoff continues the thread with another agent and model, and each stored turn keeps its model', async () => {
  model.script(() => 'ok');
  const pass = { id: 'pass', type: 'handoff', to: 'expert', thread: '$input.on', output: 'reply' };
  await register({ ...desk('passes', ask(), pass), agents: { clerk: {}, expert: { model: 'anthropic/large' } } });
  for (const say of ['apples', 'pears']) expect(await tell(say, 'passed', 'passes')).toMatchObject(COMPLETED);
  expect(lastRequest()).toContain('apples');
  const { id, messages } = await api.ok('GET', '/threads/passed');
  expect(messages.flatMap(({ agent }) => agent ?? [])).toEqual(['clerk', 'expert', 'clerk', 'expert']);
  const rows = await query(
    database,
    'SELECT body FROM thread_entries WHERE thread_id = $1 AND position < 3 ORDER BY position',
    id,
  );
  expect(rows.map(({ body }) => JSON.parse(body).history[0].turn.model)).toEqual(['mock/small', 'anthropic/large']);
});

test('two branches take one thread in turn', async () => {
  model.script(() => 'ok');
  const branches = ['left', 'right'].map((id) => ask(id, { prompt: id }));
  await register(desk('forks', { id: 'both', type: 'parallel', branches }));
  expect(await tell('', 'forked', 'forks')).toMatchObject(COMPLETED);
  expect(await said('forked')).toEqual(['left', 'ok', 'right', 'ok']);
  expect(lastRequest()).toContain('left');
  const { id } = await tell('', 'forked', 'forks');
  expect((await api.ok('GET', `/runs/${id}/test`)).problems).toEqual([]);
});

const READ = { toolCalls: [{ name: 'ledger__read', arguments: { label: 'read' } }] };
const never = () => new Promise(() => {});

test.each([
  ['a refusal', {}, {}, () => ({ status: 400 })],
  ["the step's timeout", {}, { timeout: 0.2, retries: 0 }, never],
  ["the workflow's timeout", { timeout: 0.5 }, {}, never],
  ['a budget', { budget: { tokens: 20 } }, {}, () => READ],
  ['an answer that does not fit', {}, { output: { key: 'reply', schema: { type: 'object' } } }, () => 'No.'],
])('a step that fails by %s leaves the thread as it was, and frees it', async (_, ofWorkflow, ofStep, reply) => {
  const on = randomUUID();
  const run = (say, step, more = {}) =>
    api.run({ ...desk('fails', step), agents: { clerk: { tools: ['ledger.read'] } }, ...more }, { say, on });
  model.script(() => 'ok');
  await run('before', ask());
  model.script(reply);
  expect(await run('lost', ask('ask', ofStep), ofWorkflow)).toMatchObject({ status: 'failed' });
  model.script(() => 'ok');
  expect(await run('after', ask())).toMatchObject(COMPLETED);
  expect(await said(on)).toEqual(['before', 'ok', 'after', 'ok']);
  await inLine(0);
});

test('a child that needs the thread of the step that waits for it fails with deadlock', async () => {
  await register({
    ...desk('inner', { id: 'back', type: 'workflow', workflow_id: 'outer', input: { say: 'inside', on: 'loop' } }),
    inputs: {},
  });
  await register({ ...desk('outer', ask()), agents: { clerk: { tools: ['workflow:inner'] } } });
  model.script(({ turn }) => (turn === 1 ? { toolCalls: [{ name: 'run_inner', arguments: {} }] } : 'ok'));
  expect(await tell('outside', 'loop', 'outer')).toMatchObject(COMPLETED);
  expect(await said('loop')).toEqual(['outside', '', expect.stringContaining('cannot end before this one does'), 'ok']);
  await inLine(0);
});

test('a child that is queued behind a run that waits for the thread fails with deadlock', async () => {
  const back = { id: 'back', type: 'workflow', workflow_id: 'holder', input: { say: 'inside', on: 'queue' } };
  await register({ ...desk('single', back), inputs: {}, concurrency: { key: 'all', limit: 1 } });
  await register({ ...desk('holder', ask()), agents: { clerk: { tools: ['workflow:single'] } } });
  const queued = Promise.withResolvers();
  const call = { toolCalls: [{ name: 'run_single', arguments: {} }] };
  model.script(({ turn }) => (turn === 1 ? queued.promise.then(() => call) : 'ok'));
  const outside = await start('outside', 'queue', 'holder');
  await inLine(1);
  const other = await api.ok('POST', '/runs', { workflow_id: 'single' });
  const isInLine = "SELECT FROM runs WHERE ancestors = ARRAY[$1::uuid] AND state = 'parked'";
  await eventually(async () => expect(await query(database, isInLine, other.id)).toHaveLength(1));
  queued.resolve();
  for (const { id } of [outside, other])
    await eventually(async () => expect(await api.settled(id)).toMatchObject(COMPLETED));
  expect((await said('queue'))[2]).toContain('"concurrency" key');
});

test('a name is another thread in another workflow or namespace, and in a document that is sent with its run', async () => {
  model.script(() => 'ok');
  await tell('apples', 'same');
  const stranger = await withKey(['run', 'write'], { namespace: 'elsewhere' });
  await stranger.ok('POST', '/workflows', desk('desk', ask()));
  const input = { say: 'plums', on: 'same' };
  expect(await stranger.ok('POST', '/runs?wait=50', { workflow_id: 'desk', input })).toMatchObject(COMPLETED);
  await api.run(desk('desk', ask()), input);
  await tell('plums', 'same', 'breaks');
  expect(model.requests.map(({ prompt }) => prompt)).toEqual(['apples', 'plums', 'plums', 'plums']);
  expect((await api.send('GET', '/threads/same')).body.detail).toContain('Several have that name');
});

test('a secret that a model repeats is masked in the thread', async () => {
  model.script(() => `It is ${SECRET}`);
  await tell('What is it?', 'masked');
  expect(await tell('Again?', 'masked')).toMatchObject(COMPLETED);
  expect((await said('masked'))[1]).toContain('PEER_TOKEN');
  expect(lastRequest() + (await dump(database))).not.toContain(SECRET);
});

const isSummary = ({ instructions }) => instructions.startsWith('Summarise');

test.each([
  ["the model's window", 'mock/narrow', 200],
  ['limits.run_size', 'mock/small', 5000],
])('a thread that outgrows %s goes on, keeps its summary, and summarises no message twice', async (_, name, words) => {
  const id = `grows-${words}`;
  await register({ ...desk(id, ask()), agents: { clerk: { model: name } } });
  let summaries = 0;
  model.script((request) => (isSummary(request) ? `Digest ${++summaries}.` : 'ok'));
  for (let n = 0; n < 16; n++) expect(await tell(`<${n}> ${'word '.repeat(words)}`, id, id)).toMatchObject(COMPLETED);
  const asked = model.requests.filter(isSummary).map(({ prompt }) => prompt);
  expect(asked.length).toSatisfy((count) => count > 1 && count < 8);
  expect(asked[1]).toContain('Digest 1.');
  expect(lastRequest()).toContain(`Digest ${summaries}.`);
  // Each message is either summarised once or still sent.
  const summarised = asked.flatMap((text) => text.match(/(?<="user":")<\d+>/g));
  const sent = JSON.stringify(model.requests.at(-1).messages).match(/<\d+>/g);
  expect([...summarised, ...sent]).toEqual(Array.from({ length: 16 }, (__, n) => `<${n}>`));
  expect(await said(id)).toHaveLength(32);
});

test('the command and the client list, read and delete threads', async () => {
  model.script(() => 'ok');
  await register(desk('typed', ask()));
  for (const say of ['one', 'two']) await tell(say, 'a/b c', 'typed');
  const { threads } = createClient({ url: api.url, apiKey: ADMIN_KEY });
  expect(await threads.get('a/b c', { limit: 1 })).toMatchObject({ exchanges: 2, next: 1 });
  expect((await threads.get('a/b c', { after: 1 })).messages[0].content).toBe('two');
  const belay = async (...words) => (await project.run(['threads', ...words])).stdout;
  expect(await belay('list', '--workflow', 'typed')).toMatch(/^ID .*\n\S+ +typed +a\/b c +2 .*\n$/);
  expect(await belay('show', 'a/b c')).toBe('user: one\nclerk: ok\nuser: two\nclerk: ok\n');
  expect(await belay('delete', 'a/b c')).toBe('Deleted a/b c.\n');
  expect(await Array.fromAsync(threads.list({ workflow_id: 'typed' }))).toEqual([]);
});

test("the console reaches a thread from a run's step and from its workflow, shows it and deletes it", async () => {
  model.script(({ turn }) => (turn === 1 ? READ : 'It left on Monday.'));
  await register({ ...desk('shown', ask()), agents: { clerk: { tools: ['ledger.read'] } } });
  const { id } = await tell('Where is my order?', 'ada', 'shown');
  await tell('And the other one?', 'ada', 'shown');
  await tell('Hello', 'bob', 'shown');
  const page = await open(`/runs/${id}?step=ask`);
  await page.getByRole('link', { name: 'Open the thread' }).click();
  await page.getByText('And the other one?').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.goto(`${api.url}/console/workflows/shown`);
  await page.getByRole('link', { name: 'Threads' }).click();
  await page.getByRole('link', { name: 'bob' }).waitFor();
  await page.getByRole('searchbox').fill('ada');
  await page.getByRole('link', { name: 'bob' }).waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'ada' }).click();
  await page.getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete the thread' }).click();
  await page.getByRole('link', { name: 'bob' }).waitFor();
  expect(await api.ok('GET', '/threads?workflow_id=shown')).toMatchObject([{ name: 'bob' }]);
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
  const [poisoned, behind] = [await start('stuck', 'poison'), await inLine(4).then(() => start('next', 'poison'))];
  await inLine(5);
  await server.process.stop('SIGKILL');
  // Such a run is failed without the engine, so its worker must leave the line for it.
  await query(database, 'UPDATE runs SET recoveries = 1000 WHERE id = $1', poisoned.id);
  const { api: next } = await startEmbedded(project);
  await next.ok('POST', `/runs/${runs[0].id}/cancel`, {});
  expect(await next.settled(runs[2].id)).toMatchObject({ status: 'completed' });
  expect(await next.settled(behind.id)).toMatchObject(COMPLETED);
  expect((await next.settled(poisoned.id)).error.code).toBe('too_many_recoveries');
  const { messages } = await next.ok('GET', '/threads/line');
  expect(messages.map(({ content }) => content)).toEqual(['first', 'ok', 'second', 'ok', 'third', 'ok']);
  await inLine(0);
});
