import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { ADMIN_KEY } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { agentAt, bearer, loopbackServer, request, resultOf, statusDataOf, userMessage } from './a2a-peer.ts';
import { eventually, mcp, query, stackForFile, steps } from './stack.ts';

const posts = [];
const strays = [];
const unlisted = await loopbackServer((incoming, response) => response.end(void strays.push(incoming.url)));
const hook = await loopbackServer(async (incoming, response) => {
  const { url, headers } = incoming;
  const isFirst = !posts.some((post) => post.url === url);
  posts.push({ url, headers, body: await json(incoming) });
  if (url === '/moved') response.writeHead(307, { location: unlisted.url });
  else response.writeHead(url === '/flaky' && isFirst ? 503 : 204);
  response.end();
});
afterAll(() => [hook, unlisted].forEach((server) => server.close()));

const { api, ledger, project, database } = await stackForFile({
  redis: true,
  settings: { allow: { hosts: [hook.host] } },
});
const agent = agentAt(api.url);
const withKey = async (scopes, more = {}) =>
  agentAt(api.url, bearer((await api.ok('POST', '/keys', { name: 'peer', scopes, ...more })).key));

const ask = (id) => ({ id, type: 'halt', reason: `What about ${id}?` });
for (const workflow of [
  steps('pay', mcp('pay', 'effect', { label: '$input.label' })),
  steps('ask', ask('first'), ask('second'), { id: 'done', type: 'end', result: '$response' }),
  steps('review', { id: 'review', type: 'approval', prompt: 'Fine?' }),
  steps('parent', { id: 'child', type: 'workflow', workflow_id: 'review' }),
])
  await api.ok('POST', '/workflows', workflow);

const promptOf = (task) => task.status.message.parts[0].text;

test('copies of a message give one task, also of an answer, and each caller has ids of its own', async () => {
  const copies = (part, more) => Promise.all(Array.from({ length: 8 }, () => agent.send(part, more)));
  const paid = await copies(request('run_pay', { label: 'once' }), { messageId: 'same' });
  expect([new Set(paid.map(({ id }) => id)).size, ledger.calls('once').length]).toEqual([1, 1]);
  const other = await (await withKey(['run'])).send(request('run_pay', { label: 'other' }), { messageId: 'same' });
  expect(other.id).not.toBe(paid[0].id);

  const { id: taskId } = await agent.send(request('run_ask'));
  const answered = await copies({ data: { n: 1 } }, { messageId: 'answer', taskId });
  const late = await agent.send({ data: { n: 1 } }, { messageId: 'answer', taskId });
  expect(new Set([...answered, late].map(promptOf))).toEqual(new Set(['What about second?']));
  const done = await agent.send({ text: 'plain words' }, { taskId });
  expect(resultOf(done)).toBe('plain words');
  expect(done.history.map(({ role }) => role.slice(5))).toEqual(['USER', 'AGENT', 'USER', 'AGENT', 'USER']);
  expect((await agent.ok('GetTask', { id: taskId, historyLength: 1 })).history).toEqual([done.history[4]]);
});

test('a stream of 0.3 marks the question that ends it as final', async () => {
  const old = agentAt(api.url, () => ({ ...bearer(ADMIN_KEY)(), 'a2a-version': '0.3' }));
  const parts = [{ kind: 'data', ...request('run_review') }];
  const message = { kind: 'message', messageId: randomUUID(), role: 'user', parts };
  const { events, ended } = await old.stream('message/stream', { message });
  await ended;
  expect(events.filter(({ result }) => result.final)).toEqual([events.at(-1)]);
  expect(events.at(-1)).toMatchObject({ id: 1, result: { status: { state: 'input-required', message: {} } } });
});

test("a slip in a workflow's skill is named only to a key that may list the workflows", async () => {
  const hintFor = async (caller) => (await caller.refusal(request('run_reveiw'))).error.message;
  expect(await hintFor(agent)).toContain('Did you mean "run_review"?');
  expect(await hintFor(await withKey(['run']))).not.toContain('run_review');
});

test("a child's approval shows as input-required, needs the approve scope, and stays open after a bad answer", async () => {
  const runner = await withKey(['run']);
  const task = await runner.send(request('run_parent'));
  const [item] = await api.items(task.id);
  expect(statusDataOf(task)).toEqual({
    workItemId: item.id,
    kind: 'approval',
    prompt: 'Fine?',
    data: item.data,
    schema: item.schema,
  });
  const more = { taskId: task.id, messageId: randomUUID() };
  expect((await runner.refusal({ data: { approved: true } }, more)).status).toBe(403);
  expect((await agent.refusal({ data: { approved: 'perhaps' } }, more)).error.code).toBe(-32_602);
  expect((await agent.send({ data: { approved: true } }, more)).status.state).toBe('TASK_STATE_COMPLETED');
});

test('text gets the list of skills, and the answer goes on in the same task under its own scopes', async () => {
  const runner = await withKey(['run']);
  const asked = await runner.send({ text: 'Hello' });
  expect(promptOf(asked)).toMatch(/introspect.*generate.*build.*test.*commit.*upgrade.*run_<id>/s);
  expect((await runner.refusal(request('commit', { source: 'x' }), { taskId: asked.id })).status).toBe(403);
  const done = await runner.send(request('run_pay', { label: 'chosen' }), { taskId: asked.id });
  expect([done.id, done.status.state, ledger.calls('chosen').length]).toEqual([asked.id, 'TASK_STATE_COMPLETED', 1]);
  await eventually(async () => expect(await api.items(asked.id)).toEqual([]));
});

test("bad requests get the specification's errors, and create nothing", async () => {
  const { id } = await agent.send(request('run_pay', { label: 'ended' }));
  const count = () =>
    query(database, 'SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM task_messages) AS rows');
  const before = await count();
  const message = (part, more?) => ({ message: userMessage(part, more) });
  const push = (url) => ({ ...message(request('introspect')), configuration: { taskPushNotificationConfig: { url } } });
  for (const [method, params, code] of [
    ['GetTask', { id: randomUUID() }, -32_001],
    ['GetTask', { id: 'a\u0000b' }, -32_001],
    ['GetTask', { id, historyLength: -1 }, -32_602],
    ['CancelTask', { id }, -32_002],
    ['SubscribeToTask', { id }, -32_004],
    ['SendMessage', message({ text: 'more' }, { taskId: id }), -32_004],
    ['SendMessage', message({ url: 'file:a.png' }), -32_005],
    ['SendMessage', {}, -32_602],
    ['SendMessage', message(request('biuld')), -32_602],
    ['SendMessage', message(request('build', { sorce: '' })), -32_602],
    ['SendMessage', message(request('introspect'), { contextId: '\u0000' }), -32_602],
    ['SendStreamingMessage', message(request('run_absent')), -32_602],
    ['SendMessage', push(unlisted.url), -32_602],
    ['ListTasks', { pageSize: 101 }, -32_602],
    ['ListTasks', { pageToken: 'made up' }, -32_602],
    ['GetTaskPushNotificationConfig', { taskId: id, id: 'absent' }, -32_001],
    ['Dance', {}, -32_601],
  ] as const)
    expect([method, params, (await agent.call(method, params)).error?.code]).toEqual([method, params, code]);
  expect((await api.send('POST', '/a2a', '{')).body.error.code).toBe(-32_700);
  expect(
    (await api.send('POST', '/a2a', { jsonrpc: '2.0', method: 'GetTask' }, { 'a2a-version': '9.9' })).body.error.code,
  ).toBe(-32_009);
  expect((await api.send('GET', `/a2a/rest/tasks/${randomUUID()}`)).status).toBe(404);
  expect((await agentAt(api.url, bearer('wrong')).call('GetTask', { id })).status).toBe(401);
  expect(await count()).toEqual(before);
});

test('tasks are listed by their latest change, filtered and paged, and kept to their namespace', async () => {
  const contextId = randomUUID();
  const waiting = await agent.send(request('run_ask'), { contextId });
  const done = [];
  for (const label of ['a', 'b']) done.unshift(await agent.send(request('run_pay', { label }), { contextId }));
  const list = async (more, caller = agent) => caller.ok('ListTasks', { contextId, ...more });
  const idsOf = ({ tasks }) => tasks.map(({ id }) => id);
  const first = await list({ pageSize: 2 });
  expect([idsOf(first), first.totalSize, resultOf(first.tasks[0])]).toEqual([idsOf({ tasks: done }), 3, undefined]);
  expect(await list({ pageToken: first.nextPageToken })).toMatchObject({
    tasks: [{ id: waiting.id }],
    nextPageToken: '',
  });
  expect(idsOf(await list({ status: 'TASK_STATE_INPUT_REQUIRED' }))).toEqual([waiting.id]);
  expect((await list({ statusTimestampAfter: done[0].status.timestamp, includeArtifacts: true })).tasks).toEqual([
    done[0],
  ]);
  for (const outsider of [await withKey(['admin'], { namespace: 'other' }), await withKey(['run'])]) {
    expect(await list({}, outsider)).toMatchObject({ tasks: [], totalSize: 0 });
    expect((await outsider.call('CancelTask', { id: waiting.id })).error.code).toBe(-32_001);
  }
  expect((await (await withKey(['read'])).call('CancelTask', { id: waiting.id })).status).toBe(403);
});

test('push notifications are retried in order, and follow no redirect to a host that is not allowed', async () => {
  const config = { url: `${hook.url}/flaky`, token: 'mine', authentication: { scheme: 'Bearer', credentials: 'open' } };
  const { id: taskId } = await agent.send(request('run_review'), {}, { taskPushNotificationConfig: config });
  const moved = await agent.ok('CreateTaskPushNotificationConfig', { taskId, url: `${hook.url}/moved` });
  const at = (url) => posts.filter((post) => post.url === url);
  await eventually(() => expect([at('/flaky').length > 0, at('/moved').length > 0]).toEqual([true, true]));
  expect(await agent.ok('GetTaskPushNotificationConfig', { taskId, id: moved.id })).toEqual(moved);
  await agent.ok('DeleteTaskPushNotificationConfig', { taskId, id: moved.id });
  expect((await agent.ok('ListTaskPushNotificationConfigs', { taskId })).configs).toMatchObject([config]);
  expect((await (await withKey(['read'])).ok('ListTaskPushNotificationConfigs', { taskId })).configs ?? []).toEqual([]);
  await agent.send({ data: { approved: true } }, { taskId });
  await eventually(() => expect(at('/flaky').at(-1).body.task.status.state).toBe('TASK_STATE_COMPLETED'));
  const [refused, repeated] = at('/flaky');
  expect(repeated.body).toEqual(refused.body);
  expect(repeated.headers).toMatchObject({ authorization: 'Bearer open', 'x-a2a-notification-token': 'mine' });
  await eventually(async () => expect(await query(database, 'SELECT FROM deliveries')).toEqual([]));
  expect(strays).toEqual([]);
});

test('a task started on one replica is streamed, answered and cancelled on another, across a restart', async () => {
  const [first, second] = await Promise.all([project.serve('agent'), project.serve('agent')]);
  const { id } = await agentAt(first.url).send(request('run_ask'));
  await first.process.stop('SIGKILL');
  const before = await agentAt(second.url).stream('SubscribeToTask', { id });
  expect(promptOf(await agent.send({ data: {} }, { taskId: id }))).toBe('What about second?');
  await eventually(() => expect(JSON.stringify(before.events.at(-1))).toContain('What about second?'));
  expect((await second.process.stop()).code).toBe(0);
  await before.ended;
  expect(before.events.at(-1).error.message).toContain('connect again');

  const restarted = agentAt((await project.serve('agent')).url);
  const after = await restarted.stream('SubscribeToTask', { id });
  expect((await restarted.ok('CancelTask', { id })).status.state).toBe('TASK_STATE_CANCELED');
  await after.ended;
  expect([after.states()[0], after.states().at(-1)]).toEqual(['TASK_STATE_INPUT_REQUIRED', 'TASK_STATE_CANCELED']);
  expect((await api.settled(id)).status).toBe('cancelled');
});
