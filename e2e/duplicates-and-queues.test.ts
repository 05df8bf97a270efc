import { createHmac } from 'node:crypto';
import { createClient } from '@belay/client';
import { ADMIN_KEY, startModelMock } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { agentAt, bearer, request, resultOf } from './a2a-peer.ts';
import { browserForFile } from './browser.ts';
import { openSession } from './sockets.ts';
import { apiAt, eventually, mcp, projectForTest, query, stackForFile, startEmbedded, steps } from './stack.ts';

const SECRET = 'a-secret-for-the-hook-0123456789';
const model = await startModelMock();
afterAll(() => model.close());
const { api, database, project } = await stackForFile({
  env: { HOOK_SECRET: SECRET },
  settings: { models: model.settings, allow: { webhook_secrets: ['HOOK_SECRET'] } },
});
const open = await browserForFile(api.url);
const { key: strangerKey } = await api.ok('POST', '/keys', { name: 'stranger', scopes: ['run'] });
const stranger = apiAt(api.url, strangerKey);

const ORDER = '${{ input.order }}';
const ONCE = { idempotency_key: ORDER, labels: { order: ORDER } };
const IN_TURN = { concurrency: { key: ORDER } };
const ASK = { id: 'ask', type: 'approval', prompt: 'Go on?' };
const END = { id: 'end', type: 'end', result: { note: '$input.note' } };
const child = (workflow_id, more = {}) => ({
  id: 'child',
  type: 'workflow',
  workflow_id,
  input: '$input',
  output: 'got',
  ...more,
});
const GOT = { id: 'end', type: 'end', result: '$got' };
const register = (top, ...definition: Parameters<typeof steps>) =>
  api.ok('POST', '/workflows', { ...steps(...definition), ...top });
const launch = (workflow_id, input, more = {}) => api.ok('POST', '/runs', { workflow_id, input, ...more });
const get = (run) => api.ok('GET', `/runs/${run.id}`);
const reaches = (run, status) =>
  eventually(async () => {
    const now = await get(run);
    expect(now.status).toBe(status);
    return now;
  });
async function approve(run) {
  await reaches(run, 'waiting');
  await api.answer((await api.items(run.id))[0], { approved: true });
}
async function callTool(caller, name, values) {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: values } };
  return (await caller.send('POST', '/mcp', message, { accept: 'application/json, text/event-stream' })).text;
}

await register(ONCE, 'once', END);
await register(ONCE, 'asks', ASK, END);
await register(IN_TURN, 'turns', ASK, END);

test('racing launches give one run, whose first input counts', async () => {
  const all = await Promise.all([42, '42', 42, '42'].map((order, note) => launch('once', { order, note })));
  const first = all.find(({ duplicate }) => !duplicate);
  expect([new Set(all.map(({ id }) => id)).size, all.filter(({ duplicate }) => duplicate).length]).toEqual([1, 3]);
  await api.ok('PUT', '/workflows/once', { ...steps('once', END), ...ONCE, description: 'Revised.' });
  const again = await api.ok(
    'POST',
    '/runs?wait=30',
    { workflow_id: 'once', input: { order: 42 } },
    { 'idempotency-key': 'k' },
  );
  expect(again).toMatchObject({
    id: first.id,
    duplicate: true,
    output: { note: first.input.note },
    labels: { order: '42' },
  });
});

test('any text is a key, no value is refused, and a document has keys of its own', async () => {
  const order = `\0${'x'.repeat(20_000)}`;
  const plain = { ...steps('plain', END), idempotency_key: ORDER };
  await api.ok('POST', '/workflows', plain);
  const squatter = await api.launch(plain, { order });
  const [first, second] = [await launch('plain', { order }), await launch('plain', { order })];
  expect([first.id === squatter.id, second.id]).toEqual([false, first.id]);
  const { status, body } = await api.send('POST', '/runs', { workflow_id: 'once', input: { order: null } });
  expect([status, body.code, body.detail]).toEqual([422, 'expression_error', expect.stringContaining('gave null')]);
});

test('a caller who may not read the first run learns only its id and status, by every route', async () => {
  const { id } = await launch('once', { order: 'private', note: 'for our eyes' });
  const body = { workflow_id: 'once', input: { order: 'private' } };
  for (const headers of [{}, { 'idempotency-key': 'a' }, { 'idempotency-key': 'a' }])
    expect(await stranger.ok('POST', '/runs?wait=30', body, headers)).toEqual({
      id,
      status: 'completed',
      duplicate: true,
    });
  const replies = [
    JSON.stringify(await stranger.ok('POST', '/workflows/execute', body)),
    JSON.stringify(await (await openSession(api.url, 'twice', body, strangerKey)).ended),
    await callTool(stranger, 'run_once', body.input),
    await callTool(stranger, 'launch_case', { specificationId: 'once', caseData: body.input }),
  ];
  for (const reply of replies) {
    expect(reply).toContain(id);
    expect(reply).toContain('"duplicate":true');
    expect(reply).not.toContain('our eyes');
  }
  expect(await callTool(api, 'run_once', body.input)).toContain('our eyes');
});

test('an A2A task follows the first run, with no more rights than its caller has', async () => {
  const first = await reaches(await launch('asks', { order: 'task', note: 'for our eyes' }), 'waiting');
  const [outsider, admin] = [agentAt(api.url, bearer(strangerKey)), agentAt(api.url)];
  const part = request('run_asks', { order: 'task' });
  const [hidden, shown] = [await outsider.send(part, {}, { returnImmediately: true }), await admin.send(part)];
  expect([hidden.status.state, shown.status.state]).toEqual(['TASK_STATE_WORKING', 'TASK_STATE_INPUT_REQUIRED']);
  expect((await outsider.call('CancelTask', { id: hidden.id })).error.message).toContain('someone else started');
  await approve(first);
  await reaches(first, 'completed');
  const ended = await outsider.ok('GetTask', { id: hidden.id });
  expect([ended.status.state, JSON.stringify(ended).includes('our eyes')]).toEqual(['TASK_STATE_COMPLETED', false]);
  expect(JSON.stringify(resultOf(await admin.ok('GetTask', { id: shown.id })))).toContain('our eyes');
});

test('webhooks and schedules start one run for a key', async () => {
  const triggers = [{ webhook: { secret: '${env:HOOK_SECRET}' } }, { cron: '* * * * * *', input: { order: 'tick' } }];
  await register({ ...ONCE, triggers }, 'triggered', END);
  const deliver = (note) => {
    const body = JSON.stringify({ order: 'hook', note });
    const signature = `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`;
    return api.ok('POST', '/hooks/triggered', body, {
      'content-type': 'application/json',
      'x-hub-signature-256': signature,
    });
  };
  const { id } = await deliver(1);
  expect([(await deliver(2)).id, (await deliver(2)).id]).toEqual([id, id]);
  const ticks = new Set();
  await eventually(async () =>
    expect(ticks.add((await api.ok('GET', '/workflows/triggered')).next_fire_at).size).toBeGreaterThan(3),
  );
  await api.ok('DELETE', '/workflows/triggered');
  expect(await api.ok('GET', '/runs?label=order:tick')).toHaveLength(1);
});

test('a failed run keeps its key and its labels, and a launch gives its latest attempt', async () => {
  await register(ONCE, 'flaky', mcp('try', 'effect', { label: '$input.order', fail: 1 }), END);
  const failed = await reaches(await launch('flaky', { order: 'f1' }, { labels: { by: 'hand' } }), 'failed');
  expect(await launch('flaky', { order: 'f1' })).toMatchObject({ id: failed.id, status: 'failed' });
  const retry = await api.ok('POST', `/runs/${failed.id}/retry`, {});
  expect(await launch('flaky', { order: 'f1' })).toMatchObject({ id: retry.id, labels: { order: 'f1', by: 'hand' } });
  const found = await Array.fromAsync(
    createClient({ url: api.url, apiKey: ADMIN_KEY }).runs.list({ label: ['order:f1', 'by:hand'], limit: 1 }),
  );
  expect(found.map(({ id }) => id)).toEqual([retry.id, failed.id]);

  const parent = steps('parent', child('flaky', { retries: 1, retry_delay: 0 }), GOT);
  expect((await api.run(parent, { order: 'f2', note: 2 })).output).toEqual({ note: 2 });
  const once = await api.run(steps('parent', child('flaky'), GOT), { order: 'f3', note: 3 });
  const again = await reaches(await api.ok('POST', `/runs/${once.id}/retry`, {}), 'completed');
  expect(await launch('flaky', { order: 'f3' })).toMatchObject({ status: 'completed', parent_id: again.id });
});

test('bad labels are refused', async () => {
  const tooMany = Object.fromEntries(Array.from({ length: 33 }, (_, index) => [`l${index}`, 'x']));
  for (const labels of [{ 'a:b': 'x' }, { a: 'x'.repeat(257) }, { a: '\0' }, { a: [] }, tooMany])
    expect((await api.send('POST', '/runs', { workflow_id: 'once', input: { order: 1 }, labels })).status).toBe(422);
  expect((await api.send('GET', '/runs?label=order')).body.detail).toContain('name:value');
});

test('parents wait for the run that has the key, and do not cancel it', async () => {
  const first = await reaches(await launch('asks', { order: 'shared', note: 'first' }), 'waiting');
  const follow = (more?) => api.launch(steps('parent', child('asks', more), GOT), { order: 'shared', note: 'later' });
  const [stays, leaves, impatient] = [await follow(), await follow(), await follow({ timeout: 0.1 })];
  await Promise.all([reaches(stays, 'waiting'), reaches(leaves, 'waiting')]);
  await api.ok('POST', `/runs/${leaves.id}/cancel`);
  await reaches(leaves, 'cancelled');
  expect((await reaches(impatient, 'failed')).error.message).toContain(`${first.id} goes on`);
  await approve(first);
  for (const parent of [stays, await follow()])
    expect((await reaches(parent, 'completed')).output).toEqual({ note: 'first' });
  expect(JSON.stringify(await query(database, 'SELECT events FROM journal WHERE run_id = $1', stays.id))).toContain(
    'joined',
  );
});

test('queued runs start in order, however the run before them ends', async () => {
  const all = [];
  for (let note = 0; note < 4; note++) all.push(await launch('turns', { order: 'q', note }));
  const [a, b, c, d] = all;
  await reaches(a, 'waiting');
  await reaches(await launch('turns', { order: 'apart' }), 'waiting');
  expect(await get(b)).toMatchObject({ status: 'queued', queued_for: { key: 'q', limit: 1, held_by: [a.id] } });
  await api.ok('POST', `/runs/${b.id}/cancel`);
  expect((await reaches(b, 'cancelled')).steps).toEqual([]);
  await approve(a);
  await reaches(c, 'waiting');
  const retry = await api.ok('POST', `/runs/${b.id}/retry`, {});
  expect([(await get(d)).status, retry.queued_for.held_by]).toEqual(['queued', [c.id]]);
  // This is the row of a run whose worker committed its end, and died before it gave up its place.
  const crash = `UPDATE runs SET status = 'completed', output = 'null', ended_at = now(), state = 'leased', due_at = now() WHERE id = $1`;
  await query(database, crash, c.id);
  await approve(d);
  await reaches(retry, 'waiting');
});

test.each([
  ['idempotency_key', ONCE],
  ['concurrency', IN_TURN],
])('a run that waits for its own %s through a grandchild fails', async (name, top) => {
  await register({}, `via_${name}`, child(`self_${name}`), GOT);
  await register(top, `self_${name}`, child(`via_${name}`), GOT);
  const { error } = await reaches(await launch(`self_${name}`, { order: 1 }), 'failed');
  expect(error).toMatchObject({ code: 'deadlock', message: expect.stringContaining(name) });
});

test('of two runs that wait for each other, one fails and the other goes on', async () => {
  await register(IN_TURN, 'crossing', ASK, child('crossing', { input: { order: '$input.other' } }), GOT);
  const [a, b] = [
    await launch('crossing', { order: 'a', other: 'b' }),
    await launch('crossing', { order: 'b', other: 'a' }),
  ];
  await approve(a);
  await eventually(async () => expect(await api.ok('GET', '/runs?workflow_id=crossing&status=queued')).toHaveLength(1));
  await approve(b);
  expect((await reaches(b, 'failed')).error.code).toBe('deadlock');
  await eventually(async () => expect(await api.items(a.id)).toHaveLength(1));
});

test("a queued run's timeout counts from its start, and a parent waits for a queued child", async () => {
  await register({ concurrency: {} }, 'timed', ASK, END);
  const holder = await reaches(await launch('timed', {}), 'waiting');
  await api.ok('PUT', '/workflows/timed', { ...steps('timed', END), concurrency: {}, timeout: '1 hour' });
  const parent = await api.launch(steps('parent', child('timed'), GOT), { note: 'late' });
  await eventually(async () => expect(await api.ok('GET', '/runs?workflow_id=timed&status=queued')).toHaveLength(1));
  await query(database, "UPDATE runs SET created_at = now() - interval '1 day' WHERE $1 = ANY(ancestors)", parent.id);
  await api.ok('POST', `/runs/${holder.id}/cancel`);
  expect((await reaches(parent, 'completed')).output).toEqual({ note: 'late' });
});

const HEAR = { id: 'hear', type: 'event', name: 'paid', key: '$input.order', output: 'got' };
const sendEvent = (key, data) => api.ok('POST', '/events', { name: 'paid', key, data });

test('a queued run takes an event that was sent meanwhile, for its duplicates and a parent that joined it too', async () => {
  await register({ ...ONCE, concurrency: {} }, 'hears', HEAR, GOT);
  await reaches(await launch('hears', { order: 'e1' }), 'waiting');
  const queued = await launch('hears', { order: 'e2' });
  await sendEvent('e2', 'early');
  const parent = await api.launch(steps('parent', child('hears'), GOT), { order: 'e2' });
  expect(await launch('hears', { order: 'e2' })).toMatchObject({ id: queued.id, status: 'queued' });
  await sendEvent('e1', 1);
  for (const run of [queued, parent]) expect((await reaches(run, 'completed')).output).toBe('early');
});

test('MCP and A2A callers of a run that waits for an event get its result once that comes', async () => {
  await register(ONCE, 'listens', HEAR, GOT);
  expect(await callTool(api, 'run_listens', { order: 'e3' })).toContain('It waits for the event');
  const agent = agentAt(api.url);
  const task = await agent.send(request('run_listens', { order: 'e3' }), {}, { returnImmediately: true });
  expect(task.status.state).toBe('TASK_STATE_WORKING');
  await sendEvent('e3', { news: 'it came' });
  await eventually(async () => expect(JSON.stringify(await agent.ok('GetTask', { id: task.id }))).toContain('it came'));
  expect(await callTool(api, 'run_listens', { order: 'e3' })).toContain('it came');
});

test('a run that is failed for stopping its workers gives up its place', async () => {
  const holder = await reaches(await launch('turns', { order: 'poison' }), 'waiting');
  const next = await launch('turns', { order: 'poison' });
  const crashes = `UPDATE runs SET state = 'leased', recoveries = 1000, due_at = now() WHERE id = $1 AND state = 'parked' RETURNING 1`;
  await eventually(async () => expect(await query(database, crashes, holder.id)).toHaveLength(1));
  expect((await reaches(holder, 'failed')).error.code).toBe('too_many_recoveries');
  await reaches(next, 'waiting');
});

test('a schedule starts no run while its last one is queued', async () => {
  const top = { concurrency: {} };
  await register(top, 'ticks', ASK, END);
  await reaches(await launch('ticks', {}), 'waiting');
  await api.ok('PUT', '/workflows/ticks', { ...steps('ticks', ASK, END), ...top, triggers: [{ cron: '* * * * * *' }] });
  const ticks = new Set();
  await eventually(async () =>
    expect(ticks.add((await api.ok('GET', '/workflows/ticks')).next_fire_at).size).toBeGreaterThan(2),
  );
  await api.ok('DELETE', '/workflows/ticks');
  expect(await api.ok('GET', '/runs?workflow_id=ticks&status=queued')).toHaveLength(1);
});

test("a chat takes a place in its guide's queue", async () => {
  const jobs = { j: { steps: [{ tool: 'ledger-effect', with: { label: 'job' } }] } };
  await api.ok('POST', '/workflows', { name: 'helper', jobs, concurrency: {}, labels: { team: 'a', order: ORDER } });
  const chat = await reaches(await api.ok('POST', '/chats', { workflow_id: 'helper' }), 'waiting');
  const job = await launch('helper', { order: 1 });
  expect([chat.labels, job.queued_for.held_by]).toEqual([{ team: 'a' }, [chat.id]]);
  await api.ok('POST', `/runs/${chat.id}/cancel`);
  await reaches(job, 'completed');
});

test('keys, queues and waiting parents outlive a killed process', async () => {
  const own = await projectForTest();
  const before = await startEmbedded(own.project);
  const NAP = { id: 'nap', type: 'sleep', duration: 0.3 };
  await before.api.ok('POST', '/workflows', { ...steps('slow', NAP, END), ...ONCE, concurrency: {} });
  const parents = [];
  for (const order of [1, 2, 3, 1, 2, 3])
    parents.push(await before.api.launch(steps('parent', child('slow'), GOT), { order, note: order }));
  await before.worker.process.stop('SIGKILL');
  const after = (await startEmbedded(own.project)).api;
  for (const { id, input } of parents)
    await eventually(async () => expect((await after.ok('GET', `/runs/${id}`)).output).toEqual({ note: input.order }));
  const runs = await Promise.all((await after.ok('GET', '/runs?workflow_id=slow')).map(({ id }) => after.settled(id)));
  const times = runs
    .map((run) => [run.steps[0].started_at, run.steps[0].ended_at].join(' '))
    .toSorted((a, b) => a.localeCompare(b));
  const edges = times.flatMap((pair) => pair.split(' '));
  expect([runs.length, edges]).toEqual([3, edges.toSorted((a, b) => a.localeCompare(b))]);
});

test('the command and the console show labels, duplicates and queues', async () => {
  await register({ ...ONCE, concurrency: {}, inputs: { order: { type: 'string' } } }, 'desk', ASK, END);
  const belay = async (...words) => {
    const { stdout, stderr } = await project.run(words, { BELAY_URL: api.url, BELAY_API_KEY: ADMIN_KEY });
    return stdout + stderr;
  };
  await launch('desk', { order: 'A-1' });
  const queued = await launch('desk', { order: 'A-2' });
  const run = (order) =>
    belay('run', 'desk', '--detach', '--input', JSON.stringify({ order }), '--label', 'team:north');
  expect(await run('A-2')).toMatch(/is a duplicate.*is queued/s);
  expect(
    await project.run(['run', 'desk', '--input', '{"order": "A-2"}'], { BELAY_URL: api.url, BELAY_API_KEY: ADMIN_KEY }),
  ).toMatchObject({ code: 3, stderr: expect.stringContaining('is still queued') });
  await run('A-3');
  expect((await belay('runs', 'list', '--label', 'team:north')).match(/order:\S+/g)).toEqual(['order:A-3']);

  const page = await open('/runs?workflow=desk');
  await page.getByRole('link', { name: 'team: north' }).waitFor();
  await page.getByRole('button', { name: 'Start a run' }).click();
  await page.getByRole('dialog').getByLabel(/order/i).fill('A-2');
  await page.getByRole('button', { name: 'Start run' }).click();
  await page.getByText('No new run started').waitFor();
  await page.getByText('Only 1 at a time for this workflow').waitFor();
  await page.getByText(/^Queued .+ by /).waitFor();
  expect(page.url()).toContain(queued.id);
});

test('belay test fails a case whose input gives no key', async () => {
  await project.write('keyed.json', JSON.stringify({ ...steps('keyed', END), ...ONCE }));
  const cases = [{ name: 'no order', input: {}, expect: { status: 'completed' } }];
  await project.write('keyed.test.yaml', JSON.stringify({ workflow: 'keyed.json', cases }));
  const { code, stdout, stderr } = await project.run(['test', 'keyed.test.yaml']);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('"idempotency_key" failed')]);
});
