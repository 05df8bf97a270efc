// The official server-everything, directly and through a toolset.
import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { ADMIN_KEY, BELAY_BIN, everythingServer, serveOnLoopback } from '@belay/testkit';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { afterAll, expect, test } from 'vitest';
import { runConformance } from './conformance.ts';
import { accept, connectMcp, NEWEST, startProxy } from './mcp-clients.ts';
import { eventually, stackForFile } from './stack.ts';

const OLDER = '2025-11-25';
const SECRET = 'a-secret-of-the-server';
const everything = everythingServer();
const { api, project } = await stackForFile({
  env: { TOKEN: SECRET },
  settings: {
    mcp_servers: { all: everything, own: { ...everything, connection: 'per_run', env: { TOKEN: '${TOKEN}' } } },
    toolsets: { all: { tools: ['all.*'] }, own: { tools: ['own.*'] } },
  },
});

// The server's own HTTP modes listen on every interface, so it gets a listener here.
const { createServer } = await import(join(dirname(everything.args[0]), 'server/index.js'));
const [sessions, cleanups] = [new Map(), []];
const original = await serveOnLoopback(async (request, response) => {
  const id = request.headers['mcp-session-id'];
  if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (given) => void sessions.set(given, transport),
    onsessionclosed: (given) => void sessions.delete(given),
  });
  const { server, cleanup } = createServer();
  cleanups.push(() => cleanup(transport.sessionId));
  await server.connect(transport);
  return transport.handleRequest(request, response);
});
// The suite sends no credentials.
const proxy = await startProxy([api.url], { authorization: `Bearer ${ADMIN_KEY}` });
afterAll(() => {
  for (const close of [original.close, proxy.close, ...cleanups]) close();
});

test('each conformance scenario that the server passes directly passes through a toolset', async () => {
  const passing = async (url) => {
    const { scenarios, checksOf } = await runConformance(url, OLDER);
    const checks = await Promise.all(scenarios.map(checksOf));
    const has = (index, wanted) => checks[index].some(({ status }) => status === wanted);
    return scenarios.filter((_, index) => has(index, 'SUCCESS') && !has(index, 'FAILURE'));
  };
  const [direct, through] = await Promise.all([passing(original.url), passing(`${proxy.url}/mcp/toolsets/all`)]);
  expect(direct).toEqual(expect.arrayContaining(['logging-set-level', 'resources-subscribe', 'resources-unsubscribe']));
  expect(direct.filter((scenario) => !through.includes(scenario))).toEqual([]);
});

/** Left out are the two that toggle a timer, and `get-env`, whose answer is the process's own. */
const CALLS = [
  ['echo', { message: 'Hello' }],
  ['get-annotated-message', { messageType: 'error', includeImage: true }],
  ['get-resource-links', { count: 3 }],
  ['get-resource-reference', { resourceType: 'Text', resourceId: 2 }],
  ['get-resource-reference', { resourceId: -1 }],
  ['get-structured-content', { location: 'Chicago' }],
  ['get-sum', { a: 1, b: 2.5 }],
  ['get-sum', { a: 'one' }],
  ['get-tiny-image', {}],
  // Without `data`, this tool would fetch a file from the internet.
  ['gzip-file-as-resource', { name: 'a.gz', data: 'data:text/plain,hello', outputType: 'resource' }],
  ['trigger-long-running-operation', { duration: 0.3, steps: 3 }],
  ['trigger-elicitation-request', {}],
];
const PROMPTS = [
  ['simple-prompt', {}],
  ['args-prompt', { city: 'Oslo' }],
  ['args-prompt', {}],
  ['completable-prompt', { department: 'Sales', name: 'Eve' }],
  ['resource-prompt', { resourceType: 'Text', resourceId: '1' }],
];

/** All that a client can see of the server, without the prefix, the time of day and what belongs to one revision. */
async function survey(how, prefix) {
  const [questions, progress] = [[], []];
  const form = ({ message, requestedSchema }) => {
    questions.push({ message, requestedSchema });
    return accept({ name: 'Ann' });
  };
  const { client, tools } = await connectMcp({ ...how, form });
  const outcome = (promise) =>
    promise.then(
      ({ _meta, ttlMs: _ttl, cacheScope: _scope, resultType: _type, ...result }) => result,
      ({ code, message, data }) => ({ code, message, data }),
    );
  const calls = [];
  for (const [name, values] of CALLS) {
    const onprogress = (report) => progress.push([report.progress, report.total]);
    calls.push(await outcome(client.callTool({ name: prefix + name, arguments: values }, { onprogress })));
  }
  const { resources } = await client.listResources();
  const uris = [...resources.map(({ uri }) => uri), 'demo://resource/dynamic/text/3', 'demo://none'];
  const seen = {
    // Belay follows a task itself, so through it no tool needs one.
    tools: tools.map(({ execution: _execution, ...tool }) => tool),
    calls,
    questions,
    // The last report races with the result, even directly.
    progress: progress.slice(0, 2),
    resources,
    templates: await outcome(client.listResourceTemplates()),
    contents: await Promise.all(uris.map((uri) => outcome(client.readResource({ uri })))),
    prompts: await outcome(client.listPrompts()),
    messages: await Promise.all(
      PROMPTS.map(([name, values]) => outcome(client.getPrompt({ name: prefix + name, arguments: values }))),
    ),
    completion: await outcome(
      client.complete({
        ref: { type: 'ref/prompt', name: `${prefix}completable-prompt` },
        argument: { name: 'name', value: '' },
        context: { arguments: { department: 'Sales' } },
      }),
    ),
  };
  const text = JSON.stringify(seen).replaceAll(`"name":"${prefix}`, '"name":"');
  return JSON.parse(text.replace(/\d+:\d\d:\d\d(\s[AP]M)?/g, 'TIME'));
}

const overStdio = (toolset, key) => ({
  over: 'stdio',
  command: {
    command: process.execPath,
    args: [BELAY_BIN, 'mcp', '--toolset', toolset, '--dir', project.dir],
    env: { BELAY_URL: api.url, BELAY_API_KEY: key },
  },
});
const WAYS = [
  ['Streamable HTTP', OLDER, () => ({})],
  ['Streamable HTTP', NEWEST, () => ({})],
  ['HTTP+SSE', OLDER, () => ({ over: 'sse' })],
  ['belay mcp', OLDER, overStdio],
  ['belay mcp', NEWEST, overStdio],
];
const newKey = async () => (await api.ok('POST', '/keys', { name: 'user', scopes: ['run'] })).key;
async function reach(toolset, revision, way) {
  const key = await newKey();
  return { url: api.url, key, revision, path: `/mcp/toolsets/${toolset}`, ...way(toolset, key) };
}

let directly;
test.each(WAYS)('over %s in %s, tools, resources and prompts are as they are directly', async (_, revision, way) => {
  directly ??= await survey({ over: 'stdio', revision: OLDER, command: { ...everything, stderr: 'ignore' } }, '');
  expect([directly.questions.length, directly.progress.length]).toEqual([1, 2]);
  expect(await survey(await reach('all', revision, way), 'all__')).toEqual(directly);
});

async function listener(how) {
  const { client } = await connectMcp(how);
  const heard = [];
  for (const kind of ['resources/updated', 'message', 'resources/list_changed', 'prompts/list_changed'])
    client.setNotificationHandler(
      `notifications/${kind}`,
      ({ params }) => void heard.push(params?.uri ?? params?.data ?? kind),
    );
  return { client, heard, call: (name, values = {}) => client.callTool({ name, arguments: values }) };
}

test.each(WAYS)('over %s in %s, a client hears of what it subscribed to, and of no more', async (_, revision, way) => {
  const [dropped, kept] = [1, 2].map((id) => `demo://resource/dynamic/text/${id}`);
  const { client, heard, call } = await listener(await reach('own', revision, way));
  if (revision === NEWEST) {
    await (await client.listen({ resourceSubscriptions: [dropped] })).close();
    await client.listen({ resourceSubscriptions: [kept], resourcesListChanged: true, promptsListChanged: true });
  } else {
    await client.subscribeResource({ uri: dropped });
    await client.subscribeResource({ uri: kept });
    await client.unsubscribeResource({ uri: dropped });
  }
  await call('own__toggle-subscriber-updates');
  await eventually(() => expect(heard).toContain(kept));
  await call('own__gzip-file-as-resource', { name: 'b.gz', data: 'data:text/plain,hello' });
  await eventually(() => expect(heard).toContain('resources/list_changed'));
  expect(heard).not.toContain(dropped);
  expect(heard).not.toContain('prompts/list_changed');
});

test('a log reaches only the caller whose own connection it is, masked, at the level that it set', async () => {
  const open = async (toolset) => listener(await reach(toolset, OLDER, () => ({ over: 'sse' })));
  const clients = await Promise.all([open('own'), open('own'), open('all')]);
  const [ann, bob, shared] = clients;
  await bob.client.setLoggingLevel('error');
  // The server logs each subscription, at the level `info`.
  for (const [index, { client }] of [...clients.entries()].toReversed())
    await client.subscribeResource({ uri: `demo://${index}/${SECRET}` });
  await eventually(() => expect(ann.heard).toEqual([expect.stringContaining('demo://0/[secret:TOKEN]')]));
  expect([bob.heard, shared.heard]).toEqual([[], []]);
});

test('a tool that requires a task is an ordinary call, and its question is asked', async () => {
  const form = () => accept({ interpretation: 'snake' });
  const { client } = await connectMcp({ ...(await reach('all', OLDER, () => ({}))), form });
  const values = { topic: 'python', ambiguous: true };
  const { content } = await client.callTool({ name: 'all__simulate-research-query', arguments: values });
  expect(content[0].text).toContain('# Research Report: python (snake)');
});

test('a stream that asks for too many resources is refused', async () => {
  const { client } = await connectMcp(await reach('all', NEWEST, () => ({})));
  const resourceSubscriptions = Array.from({ length: 1001 }, (_, index) => `demo://${index}`);
  await expect(client.listen({ resourceSubscriptions })).rejects.toThrow('at most 1000 resources');
});
