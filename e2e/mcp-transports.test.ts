import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { ADMIN_KEY } from '@belay/testkit';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { accept, connectMcp, GATED, HELD, REFUND, startProxy } from './mcp-clients.ts';
import { apiAt, eventually, mcp, openProject, steps } from './stack.ts';

// Every client here talks to two gateways, through a proxy that alternates between them.
const { project, ledger, dispose } = await openProject({
  redis: true,
  env: { BELAY_PUBLIC_URL: 'https://belay.test' },
});
afterAll(dispose);
const gateways = await Promise.all([project.serve('up'), project.serve('gateway')]);
const { url, close } = await startProxy(gateways.map((gateway) => gateway.url));
afterAll(close);
const api = apiAt(url);
for (const workflow of [REFUND, GATED, HELD]) await api.ok('POST', '/workflows', workflow);
const keyWith = (...scopes) => api.ok('POST', '/keys', { name: 'assistant', scopes });
const { key: assistant } = await keyWith('read', 'run');

const OLDER = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];
const CLIENTS = [1, 2].flatMap((sdk) => [
  ...OLDER.map((revision) => ({ sdk, over: 'http', revision })),
  ...['2024-11-05', '2025-11-25'].map((revision) => ({ sdk, over: 'sse', revision })),
  { sdk, over: 'stdio', revision: '2024-11-05' },
]);
const OVER_HTTP = [
  { sdk: 1, over: 'http' },
  { sdk: 1, over: 'sse' },
  { sdk: 2, over: 'http' },
];

async function takeCaseToItsEnd(call) {
  const order = randomUUID();
  const { caseId } = await call('launch_case', { specificationId: 'refund', caseData: { order } });
  const { status, workItems } = await call('get_case_state', { caseId, waitSeconds: 30 });
  expect([status, workItems]).toMatchObject(['waiting', [{ kind: 'input', prompt: 'How much?' }]]);
  await call('complete_workitem', { workItemId: workItems[0].workItemId, outputData: { amount: 7 } });
  expect(await call('get_case_state', { caseId, waitSeconds: 30 })).toMatchObject({
    status: 'completed',
    output: { paid: 7 },
  });
  expect(ledger.calls(order)).toHaveLength(1);
  expect(await call('cancel_case', { caseId })).toMatchObject({ isError: true, error: { code: 'run_ended' } });
}

test.each(CLIENTS)(
  'a client of version $sdk takes a case through a work item over $over, in $revision',
  async (how) => {
    await takeCaseToItsEnd((await connectMcp({ url, key: assistant, ...how })).call);
  },
);

test.each([...OVER_HTTP, { sdk: 1, over: 'stdio' }, { sdk: 2, over: 'stdio' }])(
  'a client of version $sdk over $over takes a case, and gets questions, progress and changes to the list',
  async (how) => {
    const [messages, progress, amounts] = [[], [], [0, 5]];
    let names = [];
    const form = ({ message }) => {
      messages.push(message);
      return accept({ amount: amounts.shift() });
    };
    const onToolsChanged = (tools) => (names = tools.map(({ name }) => name));
    const { call } = await connectMcp({ url, key: assistant, form, onToolsChanged, ...how });
    await takeCaseToItsEnd(call);
    const order = randomUUID();
    expect(await call('run_refund', { order })).toMatchObject({ status: 'completed', output: { paid: 5 } });
    expect(messages).toEqual(['How much?', expect.stringMatching(/amount must be >= 1.*How much\?/s)]);
    expect(ledger.calls(order)).toHaveLength(1);

    const onprogress = (update) => progress.push(update) && update.message === 'slow: running' && ledger.release(order);
    expect(await call('run_held', { order }, { onprogress })).toMatchObject({ status: 'completed' });
    expect(progress.map((update) => update.progress)).toEqual(progress.map((_, index) => index + 1));

    await api.ok('POST', '/workflows', steps(order, mcp('a', 'read')));
    await eventually(() => expect(names).toContain(`run_${order}`));
  },
);

describe.each(OVER_HTTP)('a client of version $sdk over $over', (how) => {
  test('is asked to approve only if its key may, and a declined or dismissed form leaves the item open', async () => {
    const [asked, order] = [[], randomUUID()];
    const replies = [{ action: 'decline' }, { action: 'cancel' }, accept({ approved: true })];
    const form = ({ message }) => asked.push(message) && replies.shift();
    const limited = await connectMcp({ url, key: assistant, form, ...how });
    const waiting = { status: 'waiting', workItems: [{ kind: 'approval' }] };
    const { caseId, ...first } = await limited.call('run_gated', { order });
    expect([first, asked]).toMatchObject([waiting, []]);
    expect(await api.items(caseId)).toHaveLength(1);

    const { call } = await connectMcp({ url, form, ...how });
    const again = () => call('run_gated', { order, idempotencyKey: order });
    expect([await again(), await again(), ledger.calls(order)]).toMatchObject([waiting, waiting, []]);
    expect(await again()).toMatchObject({ status: 'completed' });
    expect(asked).toEqual(Array(3).fill(expect.stringContaining(order)));
    expect(ledger.calls(order)).toHaveLength(1);
  });

  test('gets a case id when the run outlasts its wait, and the run goes on', async () => {
    const { call } = await connectMcp({ url, query: '?wait=0.2', ...how });
    const order = randomUUID();
    const { caseId, ...rest } = await call('run_held', { order });
    expect(rest).toEqual({ status: expect.stringMatching(/queued|running/), output: null, next: expect.any(String) });
    ledger.release(order);
    expect(await api.settled(caseId)).toMatchObject({ status: 'completed' });
  });
});

describe.each(['http', 'sse'])('a form that an older client has open over %s', (over) => {
  test('still counts when it is filled in after the call has returned', async () => {
    const { promise: filled, resolve } = Promise.withResolvers();
    let shown = false;
    const form = () => {
      shown = true;
      return filled;
    };
    const { call } = await connectMcp({ url, sdk: 1, over, query: '?wait=0.5', form });
    const order = randomUUID();
    const { caseId } = await eventually(async () => {
      const result = await call('run_refund', { order, idempotencyKey: order });
      expect([shown, result.status]).toEqual([true, 'waiting']);
      return result;
    });
    resolve(accept({ amount: 3 }));
    await eventually(async () => expect((await api.settled(caseId)).output).toEqual({ paid: 3 }));
  });

  test('is withdrawn when someone else answers', async () => {
    const order = randomUUID();
    let withdrawn = false;
    const form = async (_, signal) => {
      signal.addEventListener('abort', () => (withdrawn = true));
      const [run] = await api.ok('GET', '/runs?workflow_id=refund&limit=1');
      await api.answer((await api.items(run.id))[0], { amount: 9 });
      return new Promise(() => undefined);
    };
    const { call } = await connectMcp({ url, sdk: 1, over, form });
    expect([(await call('run_refund', { order })).output, withdrawn]).toEqual([{ paid: 9 }, true]);
  });
});

describe('a client that can take a task', () => {
  const connect = async (more = {}) => {
    const tasks = new TasksClientExtension();
    await connectMcp({ url, key: assistant, extensions: [tasks], ...more });
    const start = async (name, order) => (await tasks.callTool({ name, arguments: { order } })).task.taskId;
    return { tasks, start };
  };

  test("gets one for a long run, which is its key's alone and can be cancelled", async () => {
    const [{ tasks, start }, other, order] = [await connect(), await connect({ key: ADMIN_KEY }), randomUUID()];
    const [finished, dropped] = await Promise.all([start('run_held', order), start('run_held', randomUUID())]);
    expect(await tasks.get(finished)).toMatchObject({ status: 'working' });
    await expect(other.tasks.cancel(finished)).rejects.toThrow('Task not found');
    ledger.release(order);
    await tasks.cancel(dropped);
    const ends = await Promise.all([finished, dropped].map((id) => tasks.waitFor(id, { pollIntervalMs: 50 })));
    expect(ends).toMatchObject([{ result: { structuredContent: { status: 'completed' } } }, { status: 'cancelled' }]);
  });

  test('is asked through the task, and not again once it has declined', async () => {
    const [slow, ask, ...rest] = [HELD.steps[0], ...REFUND.steps];
    await api.ok('POST', '/workflows', { ...REFUND, id: 'later', steps: [{ ...slow, next: ask.id }, ask, ...rest] });
    const [{ tasks, start }, order] = [await connect({ form: () => ({ action: 'cancel' }) }), randomUUID()];
    const ids = await Promise.all([start('run_later', order), start('run_later', order)]);
    ledger.release(order);
    const [answered, declined] = await eventually(() =>
      Promise.all(ids.map(async (id) => Object.keys((await tasks.get(id)).inputRequests)[0])),
    );
    await expect(tasks.update(ids[0], { [answered]: accept({ amount: 0 }) })).rejects.toThrow('must be >= 1');
    await tasks.update(ids[0], { [answered]: accept({ amount: 4 }) });
    expect((await tasks.waitFor(ids[0], { pollIntervalMs: 50 })).result.structuredContent.output).toEqual({ paid: 4 });
    await tasks.update(ids[1], { [declined]: { action: 'decline' } });
    expect([await tasks.get(ids[1]), await tasks.get(ids[1])]).toMatchObject([
      { status: 'working' },
      { status: 'working' },
    ]);
    expect(await api.ok('GET', `/work-items/${declined}`)).toMatchObject({ status: 'open' });
  });
});

test('an HTTP+SSE stream takes posts from its own key alone, and ends when that key is revoked', async () => {
  const { id, key } = await keyWith('read');
  const stream = await fetch(`${url}/mcp/sse`, { headers: { authorization: `Bearer ${key}` } });
  const reader = stream.body.pipeThrough(new TextDecoderStream()).getReader();
  onTestFinished(() => reader.cancel());
  const [, path] = /data: (\S+)/.exec((await reader.read()).value);
  const ping = (as, number) => apiAt(url, as).send('POST', path, { jsonrpc: '2.0', id: number, method: 'ping' });
  const refused = await Promise.all([ping(assistant, 1), ping(assistant, 2)]);
  expect([...refused, await ping(key, 3)].map(({ status }) => status)).toEqual([404, 404, 202]);
  expect((await reader.read()).value).toContain('"id":3');
  await api.ok('DELETE', `/keys/${id}`);
  expect(await reader.read()).toMatchObject({ done: true });
});

test.each([
  [{ host: 'elsewhere.test' }, 403],
  [{ host: 'localhost.elsewhere.test' }, 403],
  [{ host: 'elsewhere.test@localhost' }, 403],
  [{ origin: 'https://elsewhere.test' }, 403],
  [{ origin: 'null' }, 403],
  [{ host: 'belay.test', origin: 'https://belay.test' }, 200],
  [{ host: '[::1]:7340', origin: 'http://localhost:6274' }, 200],
])('the headers %j get %i', async (given, status) => {
  const types = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const headers = { authorization: `Bearer ${assistant}`, ...types, ...given };
  const { promise, resolve, reject } = Promise.withResolvers();
  request(`${url}/mcp`, { method: 'POST', headers, agent: false }, (response) => resolve(response.resume().statusCode))
    .on('error', reject)
    .end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }));
  expect(await promise).toBe(status);
});

test.each([
  ['{"jsonrpc":', -32700, 'not JSON'],
  ['[]', -32600, ''],
  ['{"hello":1}', -32600, ''],
])('the body %s is refused as JSON-RPC', async (body, code, reason) => {
  for (const path of ['/mcp', '/mcp/sse?sessionId=none']) {
    const reply = await api.send('POST', path, body, { 'content-type': 'application/json' });
    expect(reply).toMatchObject({ status: 400, body: { error: { code, message: expect.stringContaining(reason) } } });
  }
});

// Last, since the proxy does not notice that the gateway has gone.
test('a gateway that stops gives each waiting client its case id', async () => {
  const [gateway, order] = [gateways[1], randomUUID()];
  const clients = await Promise.all(OVER_HTTP.map((how) => connectMcp({ url: gateway.url, ...how })));
  const results = clients.map(({ call }) => call('run_held', { order }));
  await eventually(() => expect(ledger.calls(order)).toHaveLength(clients.length));
  const running = clients.map(() => ({ status: 'running', caseId: expect.any(String) }));
  expect(await Promise.all([gateway.process.stop(), ...results])).toMatchObject([{ code: 0 }, ...running]);
  ledger.release(order);
});
