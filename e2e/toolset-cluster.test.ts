// Toolsets on two gateways and two workers, each a process of its own.
import { ADMIN_KEY, everythingServer, serveOnLoopback } from '@belay/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { connectMcp, NEWEST, startProxy } from './mcp-clients.ts';
import { eventually, openProject, startCluster } from './stack.ts';

const URI = 'notes://today';
const streams = new Set();
const tasks = [];
const update = () => {
  for (const notify of streams) notify('resources/updated', { uri: URI });
};

/** A server of 2026-07-28. Its one tool gives a task, and its one resource takes subscriptions. */
const notes = await serveOnLoopback(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString());
  if (id === undefined) return response.writeHead(202).end();
  if (method === 'subscriptions/listen') {
    const _meta = { 'io.modelcontextprotocol/subscriptionId': id };
    const notify = (name, fields) =>
      response.write(
        `data: ${JSON.stringify({ jsonrpc: '2.0', method: `notifications/${name}`, params: { ...fields, _meta } })}\n\n`,
      );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', () => streams.delete(notify));
    if (params.notifications.resourceSubscriptions?.includes(URI)) streams.add(notify);
    return notify('subscriptions/acknowledged', { notifications: params.notifications });
  }
  const now = new Date().toISOString();
  const task = {
    taskId: params.taskId ?? `task-${tasks.length}`,
    createdAt: now,
    lastUpdatedAt: now,
    ttlMs: null,
    pollIntervalMs: 20,
  };
  if (method === 'tools/call') tasks.push(task);
  const result = {
    'server/discover': { supportedVersions: [NEWEST], capabilities: { tools: {}, resources: { subscribe: true } } },
    'tools/list': { tools: [{ name: 'write', inputSchema: { type: 'object' } }] },
    'tools/call': { ...task, resultType: 'task', status: 'working' },
    'tasks/get': {
      ...task,
      status: 'completed',
      result: { content: [{ type: 'text', text: 'Written.', annotations: { priority: 1 } }] },
    },
  }[method];
  const body = { jsonrpc: '2.0', id, result: { resultType: 'complete', ...result } };
  return response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
});

const { project, ledger, dispose } = await openProject({
  redis: true,
  settings: (server) => ({
    worker: { lease: 10 },
    mcp_servers: {
      own: { ...server, connection: 'per_run' },
      far: { ...everythingServer(), pool: 'eu' },
      notes: { url: notes.url },
    },
    toolsets: Object.fromEntries(['own', 'far', 'notes', 'ledger'].map((name) => [name, { tools: [`${name}.*`] }])),
  }),
});
afterAll(() => dispose().then(notes.close));
const other = project.spawn(['worker', '--pool', 'default', '--pool', 'eu']);
const [{ api }, second] = await Promise.all([
  startCluster(project),
  project.serve('gateway'),
  other.printed(/is ready/),
]);
const proxy = await startProxy([api.url, second.url]);
afterAll(proxy.close);

async function connect(toolset, how = {}) {
  const { key } = await api.ok('POST', '/keys', { name: 'user', scopes: ['run'] });
  const { client } = await connectMcp({ url: proxy.url, key, path: `/mcp/toolsets/${toolset}`, ...how });
  const call = (tool, values = {}, options?) =>
    client.callTool({ name: `${toolset}__${tool}`, arguments: values }, options);
  return { client, call, names: async () => (await client.listTools()).tools.map(({ name }) => name) };
}

test("each caller's calls reach one process of its own, whichever worker runs them", async () => {
  const [ann, bob, shared] = await Promise.all([connect('own'), connect('own'), connect('ledger')]);
  const pids = (label) => new Set(ledger.calls(label).map(({ pid }) => pid));
  // Each worker has a process of the shared server, which shows when both have run calls.
  for (let round = 0; round < 3 || (round < 50 && pids('shared').size < 2); round++) {
    const calls = Object.entries({ ann, bob, shared }).flatMap(([label, { call }]) =>
      [1, 2, 3].map((value) => call('effect', { label, value })),
    );
    expect((await Promise.all(calls)).filter(({ isError }) => isError)).toEqual([]);
  }
  expect(['ann', 'bob', 'shared'].map((label) => pids(label).size)).toEqual([1, 1, 2]);
  expect(pids('ann')).not.toEqual(pids('bob'));
});

test("a tool that a caller's call adds to a per_run server is listed and called for that caller alone", async () => {
  const [ann, bob] = await Promise.all([connect('own'), connect('own')]);
  await ann.call('add_tool', { value: 'added' });
  expect(await ann.names()).toContain('own__added');
  expect((await ann.call('added')).isError).toBeFalsy();
  expect(await bob.names()).not.toContain('own__added');
  expect((await bob.call('added')).content[0].text).toContain('There is no tool');
});

test("a pooled server's whole results, errors and progress pass through", async () => {
  const { call } = await connect('far');
  expect((await call('get-tiny-image')).content.map(({ type }) => type)).toEqual(['text', 'image', 'text']);
  expect(await call('get-sum', { a: 'one' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^MCP error/) }],
  });
  const reports = [];
  await call(
    'trigger-long-running-operation',
    { duration: 1, steps: 4 },
    { onprogress: (report) => reports.push(report) },
  );
  expect(reports).toContainEqual(expect.objectContaining({ total: 4 }));
});

test("a task's result passes through whole, and a subscription finds its stream on the other gateway", async () => {
  const { client, call } = await connect('notes', { revision: '2025-11-25' });
  const heard = [];
  client.setNotificationHandler('notifications/resources/updated', ({ params }) => void heard.push(params.uri));
  await client.subscribeResource({ uri: URI });
  expect((await call('write')).content).toEqual([{ type: 'text', text: 'Written.', annotations: { priority: 1 } }]);
  expect(tasks).toHaveLength(1);
  await eventually(() => {
    update();
    expect(heard).toContain(URI);
  });
});

test('a server that takes no subscriptions is said not to', async () => {
  const { client } = await connect('ledger', { revision: '2025-11-25' });
  await expect(client.subscribeResource({ uri: URI })).rejects.toThrow('No server of this toolset takes subscriptions');
});

test('a subscription waits for its stream, and follows it to another gateway', async () => {
  const headers = {
    authorization: `Bearer ${ADMIN_KEY}`,
    accept: 'application/json, text/event-stream',
    'mcp-session-id': 'moving',
  };
  const subscribe = { jsonrpc: '2.0', id: 1, method: 'resources/subscribe', params: { uri: URI } };
  expect((await api.send('POST', '/mcp/toolsets/notes', subscribe, headers)).text).toContain('"result"');
  const updating = setInterval(update, 100);
  onTestFinished(() => clearInterval(updating));
  for (const url of [second.url, api.url, api.url]) {
    let heard = '';
    const { body } = await fetch(`${url}/mcp/toolsets/notes`, { headers });
    for await (const text of body.pipeThrough(new TextDecoderStream())) if ((heard += text).includes(URI)) break;
    expect(heard).toContain('notifications/resources/updated');
  }
});
