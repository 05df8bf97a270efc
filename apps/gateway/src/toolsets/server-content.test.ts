import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Problems } from '@belay/platform';
import { openMessaging } from '@belay/queue';
import { LiveCatalog, OPERATOR, SecretMask } from '@belay/runtime';
import { createLedger, everythingServer, memoryServer, serveOnLoopback, sharedRedisUrl } from '@belay/testkit';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { Logger } from '@nestjs/common';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { bareServer, caller, http, open, request, stdio, until } from '../../../../packages/connectors/test/harness.ts';
import { storeForFile } from '../../../../packages/store/test/support/test-store.ts';
import { ServerContent } from './server-content.ts';

Logger.overrideLogger(false);
const ignore = () => undefined;
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const CLASHING = 'demo://resource/static/document/features.md';
const [db, ledger] = [await storeForFile(), createLedger()];
const served = await ledger.serve();

const paged = bareServer(`
  const say = (result) => answer(JSON.stringify(result));
  if (method === 'initialize') return say({ protocolVersion: '2025-06-18', capabilities: { tools: {}, resources: {} } });
  const page = Number(params?.cursor ?? 0);
  const resources = Array.from({ length: 600 }, (_, n) => ({ uri: 'paged://' + (page * 600 + n), title: null }));
  if (method === 'resources/list') say({ resources: [{ uri: '${CLASHING}', name: 'mine' }, {}, ...resources], nextCursor: page ? null : '1' });
  if (method === 'resources/templates/list') console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32601, message: 'Unknown' } }));
  if (method !== 'resources/read') {}
  else if (params.uri === 'paged://1') console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32077, message: 'Locked', data: { by: 'ann' } } }));
  else if (params.uri === 'paged://2') say({ contents: [{ uri: params.uri, text: 'x'.repeat(300000) }] });
  else if (/^(paged|unlisted|demo).*[0d]$/.test(params.uri)) say({ contents: [{ uri: params.uri, text: 'paged' }] });
  else console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32602, message: 'Not found' } }))`);
const entry = (transport, more = {}) => ({ transport, trustAnnotations: true, tools: new Map(), ...more });
const servers = new Map(
  Object.entries({
    all: entry(stdio(everythingServer())),
    own: entry(stdio(everythingServer()), { perRun: true }),
    memory: entry(stdio(memoryServer(join(ledger.dir, 'memory.jsonl'))), { pool: 'eu' }),
    paged: entry(paged),
    broken: entry(stdio({ command: 'no-such-command', args: [], env: {} })),
    theirs: entry(paged, { namespaces: ['other'] }),
    ledger: entry(http(served.url)),
  }),
);

const closers = [];
afterAll(async () => {
  for (const close of closers.toReversed()) await close();
  await ledger.dispose();
});
const installationId = randomUUID();
async function openBus() {
  const messaging = await openMessaging({ redisUrl: sharedRedisUrl(), installationId, logger });
  closers.push(() => messaging.close());
  return messaging.bus;
}

async function startWorker(pool) {
  const bus = await openBus();
  const callers = { store: db.store.callerConnections, mailboxes: bus };
  const options = { servers, callers, pools: { served: [pool], others: bus }, onListChanged: bus.announce.bind(bus) };
  const { connectors } = open(undefined, {
    resultBytes: 200_000,
    onEnd: (close) => closers.push(close),
    connectors: options,
  });
  await bus.answerFrom(connectors, (name) => (servers.get(name)?.pool ?? 'default') === pool);
  return connectors;
}

async function startGateway() {
  const bus = await openBus();
  const settings = { servers, services: new Map(), agents: new Map() };
  const catalog = new LiveCatalog(bus, settings);
  bus.onAnnounced((change) => catalog.noteChange(change));
  // Starting servers on a busy machine may take longer than a list waits for them.
  const tools = (name) => catalog.tools('default', name, { fresh: false, waitMs: Number.POSITIVE_INFINITY });
  const problems = new Problems(settings, new SecretMask([]), {}, logger);
  return { tools, content: new ServerContent(catalog, bus, settings, problems) };
}

const [worker, , gateway, second] = await Promise.all([
  startWorker('default'),
  startWorker('eu'),
  startGateway(),
  startGateway(),
]);

async function connect(names, { mode = 'legacy', ...principal } = {}) {
  const { content, tools } = gateway;
  await Promise.all(names.map(tools));
  const factory = () => {
    const server = new Server({ name: 'test', version: '1' }, { capabilities: content.capabilities });
    content.serve(server, { ...OPERATOR, ...principal }, { namespace: 'default', servers: names });
    return server;
  };
  const { port, close } = await serveOnLoopback(toNodeHandler(createMcpHandler(factory)));
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/`)));
  onTestFinished(() => client.close().then(close));
  return client;
}

async function call(server, tool, values, id = OPERATOR.id) {
  const run = { ...caller('default', { callerConnections: true }), claimed: { startedBy: id, startedById: id } };
  const prepared = await worker.prepare({ kind: 'tool', server, tool }, run, new AbortController().signal);
  return prepared.send(request(values));
}

function listen({ content }, namespace = 'default', principal?) {
  const heard = [];
  onTestFinished(content.onListChanged(namespace, ({ server, list }) => heard.push(`${server} ${list}`), principal));
  return heard;
}

const textAt = async (client, uri) => (await client.readResource({ uri })).contents[0].text;

describe.each(['legacy', 'auto'])('a client that negotiates as %s', (mode) => {
  test('gets the resources, prompts and completions of every server that is up', async () => {
    const client = await connect(['broken', 'all', 'memory', 'ledger', 'theirs', 'file_tools'], { mode });
    expect(client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy');
    const uris = (await client.listResources()).resources.map(({ uri }) => uri);
    expect(new Set(uris.map((uri) => uri.split(':')[0]))).toEqual(new Set(['demo', 'memory']));
    expect(JSON.parse(await textAt(client, uris.at(-1)))).toEqual({ entities: [], relations: [] });

    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    expect(await textAt(client, uriTemplate.replace('{resourceId}', '7'))).toContain('Resource 7');
    const argument = { name: 'resourceId', value: '7' };
    const ofResource = await client.complete({ ref: { type: 'ref/resource', uri: uriTemplate }, argument });
    expect(ofResource.completion.values).toEqual(['7']);

    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toContain('all__args-prompt');
    const { messages } = await client.getPrompt({ name: 'all__args-prompt', arguments: { city: 'Oslo' } });
    expect(messages[0].content.text).toContain('Oslo');
    const ref = { type: 'ref/prompt', name: 'all__completable-prompt' };
    const { completion } = await client.complete({ ref, argument: { name: 'department', value: 'Eng' } });
    expect(completion.values).toEqual(['Engineering']);
  });

  test("gets a server's own errors, and clear ones for the rest", async () => {
    const client = await connect(['paged', 'broken'], { mode });
    await expect(textAt(client, 'paged://1')).rejects.toMatchObject({ code: -32_077, data: { by: 'ann' } });
    await expect(textAt(client, 'paged://2')).rejects.toThrow('past 200000 bytes (limits.result_size)');
    await expect(client.getPrompt({ name: 'broken__any' })).rejects.toThrow('The server "broken" is down.');
    await expect(client.getPrompt({ name: 'all__simple-prompt' })).rejects.toThrow('There is no prompt');
    await expect(client.getPrompt({ name: 'paged__any' })).rejects.toThrow('There is no prompt');
    await expect(client.listResources({ cursor: 'made up' })).rejects.toThrow('cursor');
  });
});

test('lists are paged, and a URI belongs to the first server that lists it', async () => {
  const client = await connect(['paged', 'all']);
  const first = await client.request({ method: 'resources/list' });
  const rest = await client.request({ method: 'resources/list', params: { cursor: first.nextCursor } });
  expect([first.resources.length, rest.nextCursor]).toEqual([1000, undefined]);
  const uris = [...first.resources, ...rest.resources].map(({ uri }) => uri);
  expect(uris.filter((uri) => uri.startsWith('paged:'))).toHaveLength(1200);
  expect(uris.filter((uri) => uri === CLASHING)).toHaveLength(1);
  expect(await textAt(client, CLASHING)).toBe('paged');
  expect(await textAt(client, 'demo://resource/dynamic/text/10')).toContain('Resource 10');

  const reversed = await connect(['all', 'paged']);
  expect(await textAt(reversed, CLASHING)).toContain('Everything');
  expect(await textAt(reversed, 'unlisted://0')).toBe('paged');
});

test('a caller of another namespace, or without the run scope, gets nothing', async () => {
  const foreign = await connect(['paged'], { namespace: 'other' });
  expect((await foreign.listResources()).resources).toEqual([]);
  await expect(textAt(foreign, 'paged://0')).rejects.toThrow('not found');
  await expect(textAt(await connect(['paged'], { scopes: ['read'] }), 'paged://0')).rejects.toThrow('run scope');
});

test("a resource that a caller's call makes is announced to, and read by, that caller alone", async () => {
  const heard = ['ann', 'bob'].map((id) => listen(second, 'default', { id }));
  const values = { name: 'note.gz', data: 'data:text/plain,hello', outputType: 'resourceLink' };
  const { value } = await call('own', 'gzip-file-as-resource', values, 'ann');
  const { uri } = value.content[0];
  await until(() => heard[0].includes('own resources'));
  expect(heard[1]).not.toContain('own resources');
  const [ann, bob] = [await connect(['own'], { id: 'ann' }), await connect(['own'], { id: 'bob' })];
  expect((await ann.readResource({ uri })).contents[0].blob).toMatch(/^H4sI/);
  await expect(bob.readResource({ uri })).rejects.toThrow('not found');
});

test('every gateway hears of a changed tool list, and of a server that goes down and comes back', async () => {
  const gateways = [gateway, second];
  await Promise.all(gateways.map(({ tools }) => tools('ledger')));
  const [heard, foreign] = [gateways.map((one) => listen(one)), listen(gateway, 'other')];
  const afterNews = async (list) => {
    await until(() => heard.every((news) => news.includes(`ledger ${list}`)));
    for (const news of heard) news.length = 0;
    return Promise.all(gateways.map(({ tools }) => tools('ledger')));
  };
  await call('ledger', 'add_tool', { value: 'added' });
  for (const { tools } of await afterNews('tools')) expect(tools.map(({ name }) => name)).toContain('added');
  await served.stop();
  expect(await afterNews('prompts')).toMatchObject([{ status: 'down' }, { status: 'down' }]);
  await ledger.serve({ port: served.port });
  expect(await afterNews('resources')).toMatchObject([{ status: 'up' }, { status: 'up' }]);
  expect(foreign).toEqual([]);
});
