import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient } from '@belay/client';
import { BELAY_BIN, tempDir } from '@belay/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { loopbackServer } from './a2a-peer.ts';
import { accept, connectMcp, NEWEST, REFUND } from './mcp-clients.ts';
import { startOtherAgent } from './other-agent.ts';
import { eventually, projectForTest, query, stackForFile, startEmbedded, steps } from './stack.ts';

const SECRET = 'a-secret-of-the-ledger';
const ICONS = [{ src: 'data:image/png;base64,AA==', mimeType: 'image/png' }];
const FANCY = {
  name: 'fancy',
  title: 'Fancy',
  description: 'Has every field.',
  inputSchema: { type: 'object', properties: { a: { type: 'string' } }, additionalProperties: false },
  outputSchema: { type: 'object', properties: { tool: { type: 'string' } } },
  annotations: { title: 'Fancy', destructiveHint: false },
  icons: ICONS,
  _meta: { 'example.com/owner': 'us' },
};
const BAD_PARAMS = { code: -32602, message: 'Not like that.', data: { field: 'a' } };

/** An MCP server with 1,000 tools, and a REST service. */
const peer = await loopbackServer(async (request, response) => {
  const send = (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
  if (request.url === '/orders/none') return response.writeHead(404).end();
  if (request.url.startsWith('/orders/')) return send({ path: request.url });
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString());
  if (id === undefined) return response.writeHead(202).end();
  const reply = (body) => send({ jsonrpc: '2.0', id, ...body });
  const plain = (name, description = `Handles ${name}.`) => ({ name, description, inputSchema: { type: 'object' } });
  if (method === 'initialize')
    return reply({
      result: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'big', version: '1' },
        instructions: `Count from 0. ${SECRET}`,
      },
    });
  if (method === 'tools/list') {
    const many = Array.from({ length: 1000 }, (_, index) => plain(`item_${index}`));
    const tools = [
      FANCY,
      plain('picky'),
      plain('a.b'),
      plain('a/b'),
      plain('x__y'),
      plain('getInvoice', 'Reads a bill.'),
      ...many,
    ];
    return reply({ result: { tools } });
  }
  if (method !== 'tools/call') return reply({ error: { code: -32601, message: 'No such method.' } });
  return reply(
    params.name === 'picky'
      ? { error: BAD_PARAMS }
      : { result: { content: [], structuredContent: { tool: params.name } } },
  );
});
afterAll(() => peer.close());
const peerUrl = peer.url;

const agent = await startOtherAgent();
afterAll(() => agent.close());

const gatedByPolicy = [
  { name: 'large', tools: ['ledger.effect'], when: "has(args.value) && args.value == 'large'", approval: true },
];
const { api, ledger, project, database } = await stackForFile({
  env: { LEDGER_TOKEN: SECRET },
  settings: (server) => {
    const module = join(JSON.parse(server.args[1]).dir, 'calc.mjs');
    writeFileSync(module, 'export const double = ({ n }) => n * 2;');
    return {
      mcp_servers: {
        ledger: { ...server, env: { LEDGER_TOKEN: '${LEDGER_TOKEN}' } },
        big: { url: `${peerUrl}/mcp` },
        big__x: { url: `${peerUrl}/mcp` },
        gone: { command: process.execPath, args: ['-e', ''] },
      },
      services: { Shop: { url: peerUrl, methods: { get_order: { request: 'GET /orders/{id}' } } }, Calc: { module } },
      a2a_agents: { billing: { url: agent.url } },
      policies: [...gatedByPolicy, { name: 'never', tools: ['ledger.upsert', 'big.item_7'], deny: 'Not here.' }],
      toolsets: {
        support: {
          roles: ['support'],
          tools: ['ledger.*', 'gone.*', 'Shop.*', 'Calc.*', 'a2a:billing', 'workflow:refund'],
        },
        odd: { tools: ['big.fancy', 'big.picky', 'big.a*', 'big.x*', 'big__x.fancy'] },
        large: { tools: ['big.*'], search: true },
        elsewhere: { namespace: 'other', tools: ['workflow:*'] },
      },
    };
  },
});
await api.ok('POST', '/workflows', REFUND);
await api.ok('POST', '/workflows', { ...REFUND, id: 'hidden', name: 'hidden' });
const keyFor = async (name, roles = ['support'], scopes = ['run'], on = api) =>
  (await on.ok('POST', '/keys', { name, scopes, roles })).key;
const key = await keyFor('sam');

async function open({ toolset = 'support', ...options } = {}) {
  const { client, tools } = await connectMcp({ url: api.url, key, path: `/mcp/toolsets/${toolset}`, ...options });
  const call = (name, values = {}, more = {}) => {
    const params = { name, arguments: values };
    return options.sdk === 1 ? client.callTool(params, undefined, more) : client.callTool(params, more);
  };
  return { client, tools, call };
}
const runOf = (result) => result._meta['belay/runId'];
const bodyOf = (result) => JSON.parse(result.content[0].text);
const itemOf = (runId, on = api) =>
  eventually(async () => (await on.items(runId))[0] ?? Promise.reject(new Error('No item yet.')));
const started = (label, of = ledger) => eventually(() => expect(of.calls(label)).toHaveLength(1));

describe.each([
  { sdk: 2, over: 'http', revision: NEWEST },
  { sdk: 1, over: 'http', revision: '2025-06-18' },
  { sdk: 1, over: 'sse', revision: '2024-11-05' },
])('a client of $revision over $over', (client) => {
  const label = (name) => `${name}-${client.revision}`;

  test('gets the whole result, progress and errors of a tool, from a run under its name', async () => {
    const { call } = await open(client);
    const whole = {
      content: [
        { type: 'text', text: '{"not": "parsed"}', annotations: { priority: 1 } },
        { type: 'image', data: 'AA==', mimeType: 'image/png' },
        { type: 'resource', resource: { uri: 'file:///a', text: 'a' } },
      ],
      structuredContent: { promised: 1 },
      _meta: { own: true },
    };
    const result = await call('ledger__reply', { value: whole });
    expect(result).toMatchObject(whole);
    expect(await api.settled(runOf(result))).toMatchObject({
      status: 'completed',
      started_by: 'sam',
      labels: { toolset: 'support', tool: 'ledger__reply' },
    });
    const failed = await call('ledger__reply', { value: { ...whole, isError: true } });
    expect(failed).toMatchObject({ ...whole, isError: true });
    expect((await api.settled(runOf(failed))).error.code).toBe('tool_error');
    const heard = [];
    await call('ledger__progress', { delay_ms: 100 }, { onprogress: (progress) => heard.push(progress) });
    expect(heard).toEqual([1, 2].map((progress) => ({ progress, total: 2, message: `Step ${progress}` })));
    await expect((await open({ ...client, toolset: 'odd' })).call('big__picky')).rejects.toMatchObject({
      code: BAD_PARAMS.code,
      data: BAD_PARAMS.data,
    });
  });

  test("is asked the server's question, and may answer or decline", async () => {
    const replies = [accept({ name: 'Ada' }), { action: 'decline' }];
    const { call } = await open({
      ...client,
      form: ({ message }) => (message === 'What is your name?' ? replies.shift() : {}),
    });
    expect((await call('ledger__ask', { label: label('yes') })).structuredContent.answer).toEqual({ name: 'Ada' });
    expect((await call('ledger__ask', { label: label('no') })).structuredContent.answer).toBeNull();
  });

  test('gets the instructions of the servers that are included whole, with secrets masked', async () => {
    const instructions = (await open({ ...client, toolset: 'large' })).client.getInstructions();
    expect(instructions).toMatch(/big__[^]*Count from 0/);
    expect(instructions).not.toContain(SECRET);
    expect((await open({ ...client, toolset: 'odd' })).client.getInstructions()).toBeUndefined();
  });

  test('cancels a call at the server, and a repeat is told so in place of a second effect', async () => {
    const { call } = await open(client);
    const [stop, values] = [new AbortController(), { label: label('cancel'), hold: 'never' }];
    const calling = call('ledger__effect', values, { signal: stop.signal }).catch(() => 'stopped');
    await started(values.label);
    stop.abort();
    expect(await calling).toBe('stopped');
    await eventually(() =>
      expect(ledger.entries()).toContainEqual(expect.objectContaining({ event: 'cancelled', label: values.label })),
    );
    expect(bodyOf(await call('ledger__effect', values)).error.code).toBe('cancelled');
    expect(ledger.calls(values.label)).toHaveLength(1);
  });
});

test('a tool is listed as its server lists it, under a name that clients accept and no other tool has', async () => {
  const { tools, call } = await open({ toolset: 'odd' });
  expect(tools[0]).toEqual({ ...FANCY, name: 'big__fancy' });
  const names = tools.map(({ name }) => name);
  expect(names).toEqual([
    'big__fancy',
    'big__picky',
    ...['a_b', 'a_b', 'x__y'].map((name) => expect.stringMatching(`^big__${name}_\\w{8}$`)),
    'big__x__fancy',
  ]);
  const reached = await Promise.all(names.slice(2).map(async (name) => (await call(name)).structuredContent.tool));
  expect(reached).toEqual(['a.b', 'a/b', 'x__y', 'fancy']);
  expect(bodyOf(await call('big__item_1')).error.code).toBe('not_found');
});

test('services, modules, agents and workflows are tools, and a server that is down takes only its own away', async () => {
  const { call, tools } = await open({ form: () => accept({ amount: 5 }) });
  expect(tools.map(({ name }) => name).filter((name) => !name.startsWith('ledger__'))).toEqual([
    'Shop__get_order',
    'Calc__double',
    'ask_billing',
    'run_refund',
  ]);
  expect(tools.find(({ name }) => name === 'ask_billing').description).toContain(
    'Repeats things.\nIts skills:\n- repeat: Says it again.',
  );
  expect((await call('Shop__get_order', { id: '7' })).structuredContent).toEqual({ path: '/orders/7' });
  expect((await call('Calc__double', { n: 4 })).content).toEqual([{ type: 'text', text: '8' }]);
  expect(JSON.stringify((await call('ask_billing', { message: 'Hello there', input: {} })).content)).toContain(
    'Hello there',
  );
  expect(agent.messages).toHaveLength(1);
  const refund = await call('run_refund', { order: 'o-1' });
  expect(refund.structuredContent).toEqual({ paid: 5 });
  expect(await api.settled(runOf(refund))).toMatchObject({ workflow_id: 'refund', labels: { tool: 'run_refund' } });
  expect(bodyOf(await call('run_hidden', { order: 'o-2' })).error.code).toBe('not_found');
  expect(bodyOf(await call('gone__anything')).error.code).toBe('server_down');
});

test("a caller is shown neither an agent's address nor a service's", async () => {
  const prompts = [];
  const { call } = await open({
    form({ message }) {
      prompts.push(message);
      return { action: 'decline' };
    },
    query: '?wait=3',
  });
  const link = `See ${agent.url}/help`;
  const replies = await Promise.all([
    call('ask_billing', { message: link }),
    call('ask_billing', { message: 'Hi', input: { fail: link } }),
    call('ask_billing', { message: 'Hi', input: { ask: link } }),
  ]);
  const missing = await call('Shop__get_order', { id: 'none' });
  const { prompt } = await itemOf(runOf(replies[2]));
  expect(prompt).toContain('See [hidden]');
  expect(JSON.stringify([replies, missing, prompts])).not.toContain('127.0.0.1');
  expect(bodyOf(missing).error.message).toContain('The service "Shop" answered HTTP 404');
  expect((await api.settled(runOf(missing))).error.message).toContain(peerUrl);
});

test("no other run can have a call's two labels, or take a call's place in a retry", async () => {
  const labels = { toolset: 'support', tool: 'Shop__get_order' };
  const workflow = steps('toolset:support', { id: 'done', type: 'end' });
  const failed = runOf(await (await open()).call('ledger__decline', { label: 'copied', value: 'No' }));
  for (const [path, body] of [
    ['/runs', { workflow, labels }],
    ['/runs', { workflow: { ...workflow, labels } }],
    ['/runs', { workflow: { ...workflow, labels: { tool: 'saw' } }, labels: { toolset: 'support' } }],
    ['/runs', { workflow_id: 'refund', input: { order: 'o' }, labels }],
    [`/runs/${failed}/retry`, { source: JSON.stringify(workflow) }],
  ])
    expect((await api.send('POST', path, body)).body.detail).toContain('a call through a toolset');
  expect((await api.ok('POST', '/runs', { workflow, labels: { tool: 'saw' } })).labels).toEqual({ tool: 'saw' });
});

test("a caller answers the question of an operator's retry of its call, and no other caller can", async () => {
  const values = { order: 'retried' };
  const first = runOf(await (await open({ query: '?wait=0' })).call('run_refund', values));
  await itemOf(first);
  await api.ok('POST', `/runs/${first}/cancel`, {});
  await eventually(async () => expect((await api.settled(first)).status).toBe('cancelled'));
  const retry = await api.ok('POST', `/runs/${first}/retry`, {});
  const item = await itemOf(retry.id);
  const stranger = createClient({ url: api.url, apiKey: await keyFor('stranger') });
  await expect(stranger.workItems.complete(item.id, { amount: 9 })).rejects.toMatchObject({ code: 'not_found' });
  const result = await (await open({ form: () => accept({ amount: 5 }) })).call('run_refund', values);
  expect([runOf(result), result.structuredContent]).toEqual([retry.id, { paid: 5 }]);
});

test("revoking its key ends an older client's call at once, without the result", async () => {
  const made = await api.ok('POST', '/keys', { name: 'leaver', scopes: ['run'], roles: ['support'] });
  const { call } = await open({ key: made.key, sdk: 1, over: 'http', revision: '2025-06-18' });
  const reply = call('ledger__effect', { label: 'revoked', hold: 'revoked' });
  await started('revoked');
  await api.ok('DELETE', `/keys/${made.id}`);
  expect(bodyOf(await reply).error.code).toBe('unauthorized');
  ledger.release('revoked');
});

test('secrets are masked in a result, and policies deny calls', async () => {
  const { call } = await open();
  const text = JSON.stringify(await call('ledger__environment'));
  expect(text).toContain('[secret:LEDGER_TOKEN]');
  expect(text).not.toContain(SECRET);
  expect(bodyOf(await call('ledger__upsert', { label: 'denied' })).error.code).toBe('denied');
  expect(ledger.calls('denied')).toEqual([]);
});

test('a toolset needs the run scope and one of its roles, in its namespace', async () => {
  const statusFor = async (apiKey, name) =>
    (await api.send('POST', `/mcp/toolsets/${name}`, {}, { authorization: `Bearer ${apiKey}` })).status;
  const [outsider, reader] = [await keyFor('out', []), await keyFor('reader', ['support'], ['read'])];
  expect([
    await statusFor(outsider, 'support'),
    await statusFor(reader, 'support'),
    await statusFor(key, 'elsewhere'),
  ]).toEqual([403, 403, 404]);
  const listed = await createClient({ url: api.url, apiKey: outsider }).toolsets.list();
  expect(listed.map(({ name }) => name)).toEqual(['odd', 'large']);
  expect(listed[1]).toEqual({
    name: 'large',
    roles: null,
    url: `${api.url}/mcp/toolsets/large`,
    search: true,
    tools: ['big.*'],
  });
  expect((await api.ok('GET', '/toolsets')).map(({ name }) => name)).toEqual(['support', 'odd', 'large']);
});

test('two identical calls are two calls, at once or one after the other, and leave no row behind', async () => {
  const { call } = await open();
  const values = { label: 'twice', hold: 'twice' };
  const both = Promise.all([call('ledger__effect', values), call('ledger__effect', values)]);
  await eventually(() => expect(ledger.calls('twice')).toHaveLength(2));
  ledger.release('twice');
  const ids = [...(await both), await call('ledger__effect', values)].map(runOf);
  expect(new Set(ids).size).toBe(3);
  await eventually(async () =>
    expect(await query(database, 'SELECT 1 FROM tool_calls WHERE run_id = ANY($1)', ids)).toEqual([]),
  );
});

test('calls under one idempotency key are one call', async () => {
  const { client } = await open();
  const send = () =>
    client.callTool({ name: 'ledger__effect', arguments: { label: 'keyed' }, _meta: { 'belay/idempotencyKey': 'k' } });
  expect(runOf(await send())).toBe(runOf(await send()));
  expect(ledger.calls('keyed')).toHaveLength(1);
});

test("racing repeats of a held call have one approval and one effect, and another caller's is its own", async () => {
  const [{ call }, other] = [
    await open({ query: '?wait=0' }),
    await open({ query: '?wait=0', key: await keyFor('sam') }),
  ];
  const values = { label: 'held', value: 'large' };
  const held = await Promise.all(Array.from({ length: 6 }, () => call('ledger__effect', values)));
  const runId = runOf(held[0]);
  expect(held.map((result) => [runOf(result), result.isError])).toEqual(held.map(() => [runId, true]));
  expect(runOf(await other.call('ledger__effect', values))).not.toBe(runId);
  await api.answer(await itemOf(runId), { approved: true });
  const result = await (await open()).call('ledger__effect', values);
  expect(result).toMatchObject({ structuredContent: { count: 1 }, _meta: { 'belay/runId': runId } });
  expect(runOf(await call('ledger__effect', values))).not.toBe(runId);
  expect(ledger.calls('held')).toHaveLength(1);
});

test('a JSON-RPC error that leaves the outcome unknown is passed on, and a repeat waits for a person', async () => {
  const values = { label: 'unknown', value: 'Broken' };
  const { call } = await open();
  await expect(call('ledger__throw', values)).rejects.toMatchObject({
    code: -32603,
    message: expect.stringContaining('Broken'),
  });
  const held = await (await open({ query: '?wait=0' })).call('ledger__throw', values);
  expect(bodyOf(held)).toMatchObject({ status: 'waiting', workItems: [{ kind: 'unknown_outcome' }] });
  await api.answer(await itemOf(runOf(held)), { resolution: 'result', result: { done: true } });
  expect((await call('ledger__throw', values)).structuredContent).toEqual({ done: true });
  expect(ledger.calls('unknown')).toHaveLength(1);
});

test('a call whose client leaves goes on, and a repeat collects it', async () => {
  const values = { label: 'left', hold: 'left' };
  const first = await open({ sdk: 1 });
  const calling = first.call('ledger__effect', values).catch(() => 'left');
  await started('left');
  const [{ id }] = await api.ok('GET', '/runs?limit=1');
  await first.client.close();
  await calling;
  await eventually(async () =>
    expect(await query(database, 'SELECT gateway FROM tool_calls WHERE run_id = $1', id)).toEqual([{ gateway: null }]),
  );
  ledger.release('left');
  expect(await (await open()).call('ledger__effect', values)).toMatchObject({
    structuredContent: { count: 1 },
    _meta: { 'belay/runId': id },
  });
});

test('with search, two tools stand for a thousand, under the same rules', async () => {
  const { tools, call } = await open({ toolset: 'large' });
  expect(tools.map(({ name }) => name)).toEqual(['find_tools', 'call_tool']);
  const find = async (text) => (await call('find_tools', { query: text })).structuredContent.tools;
  expect((await find('invoice'))[0]).toMatchObject({ name: 'big__getInvoice', inputSchema: { type: 'object' } });
  expect((await find('item 512'))[0].name).toBe('big__item_512');
  expect((await call('call_tool', { name: 'big__item_512' })).structuredContent).toEqual({ tool: 'item_512' });
  const codeOf = async (...given) => bodyOf(await call(...given)).error.code;
  expect(await codeOf('call_tool', { name: 'big__item_7' })).toBe('denied');
  expect(await codeOf('call_tool', { name: 'ledger__effect' })).toBe('not_found');
  expect(await codeOf('call_tool', { name: 'big__item_512', dry_run: true })).toBe('invalid_input');
  expect(await codeOf('find_tools', {})).toBe('invalid_input');
});

test('belay mcp --toolset serves a toolset, and passes a cancel on', async () => {
  const args = [BELAY_BIN, 'mcp', '--toolset', 'support', '--dir', await tempDir()];
  const command = { command: process.execPath, args, env: { BELAY_URL: api.url, BELAY_API_KEY: key } };
  const { call } = await open({ sdk: 1, over: 'stdio', command });
  const stop = new AbortController();
  const calling = call('ledger__read', { label: 'stdio', hold: 'never' }, { signal: stop.signal }).catch(
    () => 'stopped',
  );
  await started('stdio');
  stop.abort();
  await calling;
  await eventually(() =>
    expect(ledger.entries()).toContainEqual(expect.objectContaining({ event: 'cancelled', label: 'stdio' })),
  );
});

test('belay items list shows the arguments of a held call', async () => {
  const held = await (await open({ query: '?wait=0' })).call('ledger__effect', { label: 'listed', value: 'large' });
  await itemOf(runOf(held));
  const { stdout } = await project.run(['items', 'list', '--run', runOf(held)]);
  expect(stdout).toMatch(/Call ledger.effect with \{.*"label":"listed"/);
});

test('belay mcp --toolset tells a model how to collect a call that the server died in', async () => {
  const own = await projectForTest({ http: true, settings: { toolsets: { all: { tools: ['ledger.*'] } } } });
  const one = await startEmbedded(own.project);
  const env = { BELAY_URL: one.api.url, BELAY_API_KEY: await keyFor('kim', [], ['run'], one.api) };
  const args = [BELAY_BIN, 'mcp', '--toolset', 'all', '--dir', await tempDir()];
  const { call } = await open({ sdk: 1, over: 'stdio', command: { command: process.execPath, args, env } });
  const calling = call('ledger__effect', { label: 'cut', hold: 'never' });
  await started('cut', own.ledger);
  await one.worker.process.stop('SIGKILL');
  expect(bodyOf(await calling).error.message).toContain('exactly the same arguments');
});

test('the commands print the toolsets, and the settings for one', async () => {
  const env = { BELAY_URL: api.url, BELAY_API_KEY: key };
  expect((await project.run(['toolsets'], env)).stdout).toContain(`support  ${api.url}/mcp/toolsets/support`);
  const { stdout, stderr } = await project.run(['mcp', '--toolset', 'support', '--print-config']);
  expect(JSON.parse(stdout).mcpServers.support.args.slice(-2)).toEqual(['--toolset', 'support']);
  expect(stderr).toContain('--roles support');
  expect((await project.run(['mcp', '--toolset', 'elsewhere', '--print-config'])).stderr).toContain('--namespace ');
  expect((await project.run(['mcp', '--toolset', 'suport', '--print-config'])).stderr).toContain(
    'no toolset named "suport"',
  );
});

test('on two gateways, and after kill -9 during a held call and a call in flight, nothing is repeated', async () => {
  const own = await projectForTest({
    http: true,
    redis: true,
    settings: { policies: gatedByPolicy, toolsets: { all: { tools: ['ledger.*'] } } },
  });
  const [one, two] = await Promise.all([startEmbedded(own.project), own.project.serve('gateway')]);
  const apiKey = await keyFor('kim', [], ['run'], one.api);
  const at = async (url, wait) => (await open({ url, key: apiKey, toolset: 'all', query: `?wait=${wait}` })).call;
  const [quickOne, quickTwo, slowOne, slowTwo] = await Promise.all([
    at(one.api.url, 0),
    at(two.url, 0),
    at(one.api.url, 45),
    at(two.url, 45),
  ]);
  const [gated, twice, flying] = [
    { label: 'gated', value: 'large' },
    { label: 'twice', hold: 'twice' },
    { label: 'flying', hold: 'never' },
  ];

  const raced = await Promise.all(
    [quickOne, quickTwo, quickOne, quickTwo].map((call) => call('ledger__effect', gated)),
  );
  expect(new Set(raced.map(runOf)).size).toBe(1);
  const earlier = slowOne('ledger__effect', twice);
  await started('twice', own.ledger);
  const later = slowTwo('ledger__effect', twice);
  await eventually(() => expect(own.ledger.calls('twice')).toHaveLength(2));
  own.ledger.release('twice');
  expect(runOf(await earlier)).not.toBe(runOf(await later));

  slowOne('ledger__effect', flying).catch(() => undefined);
  await started('flying', own.ledger);
  await one.worker.process.stop('SIGKILL');
  const repeat = await quickTwo('ledger__effect', flying);
  expect(repeat._meta['belay/joined']).toBe(true);
  const { api: again } = await startEmbedded(own.project);
  expect((await itemOf(runOf(repeat), again)).kind).toBe('unknown_outcome');
  await again.answer(await itemOf(runOf(raced[0]), again), { approved: true });
  expect(runOf(await (await at(again.url, 45))('ledger__effect', gated))).toBe(runOf(raced[0]));
  expect([own.ledger.calls('gated').length, own.ledger.calls('flying').length]).toEqual([1, 1]);
});
