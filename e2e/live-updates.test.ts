import { once } from 'node:events';
import { get } from 'node:http';
import { ADMIN_KEY } from '@belay/testkit';
import { schemaProblems } from '@belay/workflow-model';
import { afterAll, expect, test } from 'vitest';
import { openSession, parseEvents } from './sockets.ts';
import { apiAt, chain, eventually, node, openProject, startCluster } from './stack.ts';

const { project, ledger, dispose } = await openProject({ redis: true });
afterAll(dispose);
// The second gateway's settings name a command that does not exist, so whatever it knows of tools came from a worker.
await project.write('second.yaml', { mcp_servers: { ledger: { command: 'no-such-command' } } });
const [{ api }, second] = await Promise.all([
  startCluster(project),
  project.serve('gateway', { BELAY_CONFIG: 'second.yaml' }),
]);
const other = apiAt(second.url);

test('a gateway gets tool lists from the workers', async () => {
  expect(await other.ok('GET', '/mcp/servers?wait=50')).toContainEqual(
    expect.objectContaining({ name: 'ledger', status: 'up' }),
  );
  expect(await other.ok('POST', '/mcp/servers/ledger/tools')).toContainEqual(
    expect.objectContaining({ name: 'read', inputSchema: expect.objectContaining({ type: 'object' }) }),
  );
  expect((await other.ok('POST', '/workflows/validate', chain(node('a', 'raed')))).errors).toMatchObject([
    { code: 'unknown_tool' },
  ]);
});

test('execute answers with results, logs and node states, also for a run that fails or waits', async () => {
  const execute = (...nodes) =>
    api.ok('POST', '/workflows/execute', { workflow: chain(...nodes), params: { word: 'hi' } });
  const first = node('first', 'read', { value: '${params.word}' });
  const done = await execute(first);
  expect(done).toMatchObject({
    status: 'completed',
    results: { first: { value: 'hi' } },
    errors: [],
    node_states: { first: 'completed' },
  });
  expect(done.logs).toContainEqual({
    timestamp: expect.any(String),
    node_id: 'first',
    level: 'info',
    message: 'Completed.',
  });

  expect(await execute(first, node('bad', 'decline', { value: 'no luck' }), node('last', 'read'))).toMatchObject({
    status: 'failed',
    results: { first: { value: 'hi' } },
    errors: [expect.stringMatching(/^bad: .*no luck/)],
    node_states: { first: 'completed', bad: 'error', last: 'idle' },
  });
  const waiting = await execute(first, node('gate', 'effect', {}, { requires_approval: true }));
  expect(waiting).toMatchObject({ status: 'waiting', node_states: { first: 'completed', gate: 'pending' } });
});

test('a client that leaves does not stop its run, and its session reattaches on another gateway', async () => {
  const request = {
    workflow: chain(
      node('a', 'effect', { label: 'socket a', hold: 'socket' }),
      node('b', 'effect', { label: 'socket b' }),
    ),
  };
  const left = await openSession(api.url, 'session-1', { ...request, api_key: ADMIN_KEY }, null);
  await eventually(() =>
    expect(left.messages).toContainEqual({
      type: 'node_state',
      node_id: 'a',
      status: 'running',
      node_states: { a: 'running', b: 'pending' },
    }),
  );
  left.socket.terminate();

  const sessions = [await openSession(other.url, 'session-1', request), await openSession(other.url, 'session-1')];
  ledger.release('socket');

  for (const { ended } of sessions) {
    const messages = await ended;
    const states = messages
      .filter(({ type }) => type === 'node_state')
      .map(({ node_id, status }) => `${node_id} ${status}`);
    expect(states).toEqual(['a running', 'a completed', 'b running', 'b completed']);
    expect(messages.find(({ type }) => type === 'log')).toMatchObject({
      log: { level: 'info' },
      node_states: { a: 'pending' },
    });
    const result = expect.objectContaining({ status: 'completed', node_states: { a: 'completed', b: 'completed' } });
    expect(messages.slice(-2)).toEqual([
      { type: 'result', result },
      { type: 'complete', result },
    ]);
  }
  expect([ledger.calls('socket a').length, ledger.calls('socket b').length]).toEqual([1, 1]);
});

test.each([
  ['text that is not JSON', 'hello', 'bad_request'],
  ['a workflow that is not valid', { workflow: { name: 'Empty', nodes: [] } }, 'invalid_workflow'],
  ['two workflows', { workflow: {}, workflow_id: 'a' }, 'invalid_request'],
])('the WebSocket answers %s with an error', async (name, first, code) => {
  expect(await (await openSession(api.url, encodeURIComponent(name), first)).ended).toMatchObject([
    { type: 'error', code, error: expect.any(String) },
  ]);
});

test('events are live on any gateway, and resume after any one of them', async () => {
  const { id } = await api.launch(
    chain(
      node('a', 'read', { hold: 'events' }),
      node('b', 'progress'),
      node('c', 'read', { label: 'flaky', fail: 1 }, { retries: 1, retry_delay: 0 }),
    ),
  );
  const response = await fetch(`${other.url}/runs/${id}/events`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  ledger.release('events');
  const live = parseEvents(await response.text());

  expect(live.filter(({ type }) => type === 'progress')).toMatchObject([
    { step: 'b', progress: 1, id: undefined },
    { progress: 2 },
  ]);
  const schemas = await api.ok('GET', '/docs/events.json');
  expect(live.flatMap((event) => schemaProblems(schemas[event.type], event, event.type))).toEqual([]);
  const recorded = live.filter(({ type }) => type !== 'progress');
  expect(recorded.map(({ type, step, status }) => [type, step, status].filter(Boolean).join(' '))).toEqual([
    'run_status running',
    ...['a', 'b'].flatMap((step) => [`step_started ${step}`, `step_ended ${step} completed`]),
    'step_started c',
    'step_retrying c',
    'step_ended c completed',
    'run_status completed',
  ]);
  for (const [index, event] of recorded.entries()) {
    const { text } = await api.send('GET', `/runs/${id}/events`, undefined, { 'last-event-id': event.id });
    expect(parseEvents(text)).toEqual(recorded.slice(index + 1));
  }
  expect((await api.send('GET', `/runs/${id}/events`, undefined, { 'last-event-id': 'latest' })).status).toBe(400);
});

test('a client that stops reading holds up nothing, and misses nothing when it goes on', async () => {
  const large = Array.from({ length: 40 }, (_, n) => node(`n${n}`, 'noop', { value: '${params.text}' }));
  const { id } = await api.launch(chain(node('first', 'read', { hold: 'slow' }), ...large), {
    text: 'x'.repeat(300_000),
  });
  const [response] = await once(
    get(`${api.url}/runs/${id}/events`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } }),
    'response',
  );
  ledger.release('slow');

  expect((await api.settled(id)).status).toBe('completed');

  const events = parseEvents(Buffer.concat(await Array.fromAsync<Buffer>(response)).toString());
  expect(events.filter(({ type }) => type === 'step_ended')).toHaveLength(41);
});

test("a large graph's messages carry every state once, and then only what changed", async () => {
  const nodes = Array.from({ length: 300 }, (_, n) => node(`n${n}`, 'noop'));
  const messages = await (await openSession(api.url, 'large', { workflow: { name: 'Wide', nodes } })).ended;
  const [first, ...later] = messages.filter(({ node_states }) => node_states);
  expect([Object.keys(first.node_states).length, first.partial]).toEqual([300, undefined]);
  expect(later.filter(({ partial, node_states }) => !partial || Object.keys(node_states).length > 1)).toEqual([]);
  const merged = Object.assign({}, first.node_states, ...later.map(({ node_states }) => node_states));
  expect(merged).toEqual(Object.fromEntries(nodes.map(({ id }) => [id, 'completed'])));
  expect(messages.at(-1).result.node_states).toEqual(merged);
});

test('a session id must be given, and serves one request', async () => {
  const ask = async (session, value) =>
    (await (await openSession(api.url, session, { workflow: chain(node('a', 'read', { value })) })).ended).at(-1);
  expect(await ask('once', 1)).toMatchObject({ type: 'complete' });
  expect(await ask('once', 2)).toMatchObject({ code: 'session_in_use', error: expect.stringContaining('new id') });
  for (const session of ['', '%20', 'x'.repeat(256)])
    expect(await ask(session, 1)).toMatchObject({ code: 'bad_request', error: expect.stringContaining('session id') });
});

test('only a socket whose key is known may send a large message', async () => {
  const request = { workflow: chain(node('a', 'read')), params: { text: 'x'.repeat(2_000_000) } };
  const stranger = await openSession(api.url, 'big', { ...request, api_key: ADMIN_KEY }, null);
  expect(await stranger.ended).toMatchObject([{ type: 'error', code: 'too_large' }]);
  expect(await stranger.closeCode).toBe(1009);
  expect((await (await openSession(api.url, 'big', request)).ended).at(-1).type).toBe('complete');
});

test('a gateway that stops says so to those who wait, and their runs go on', async () => {
  const leaving = await project.serve('gateway');
  const workflow = chain(node('stopped', 'read', { hold: 'stop' }));
  const executing = apiAt(leaving.url).send('POST', '/workflows/execute', { workflow });
  const sessions = [await openSession(leaving.url, 'stop', { workflow }), await openSession(leaving.url, 'mute')];
  await eventually(() => expect(ledger.calls('stopped')).toHaveLength(2));

  await leaving.process.stop();

  const { status, body } = await executing;
  expect([status, body.code]).toEqual([503, 'server_stopping']);
  expect(await Promise.all(sessions.map(({ closeCode }) => closeCode))).toEqual([1012, 1012]);
  ledger.release('stop');
  expect((await api.settled(body.run_id)).status).toBe('completed');
});
