import { json } from 'node:stream/consumers';
import { SecretMask } from '@belay/runtime';
import { startOAuthProvider, startProtectedAgent, startProtectedApi, startProtectedMcp } from '@belay/testkit';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { caller, httpService, open, request, serve, until } from '../../test/harness.ts';
import { CLIENT, tokensInMemory } from '../../test/tokens.ts';

const provider = await startOAuthProvider({ clients: [CLIENT] });
afterAll(provider.close);

const mcp = (transport, settings) => ({
  start: () => startProtectedMcp(provider, { transport }),
  configure(url, oauth) {
    const address = { kind: transport === 'sse' ? 'sse' : 'http', url, headers: {} };
    return { servers: new Map([['it', { transport: address, oauth, tools: new Map(), ...settings }]]) };
  },
  target: (tool) => ({ kind: 'tool', server: 'it', tool }),
});
const agent = (kind) => ({
  name: 'a2a:it',
  start: () => startProtectedAgent(provider),
  configure: (url, oauth) => ({ agents: new Map([['it', { url, headers: {}, oauth }]]) }),
  target: () => ({ kind, agent: 'it' }),
  values: (effect) => ({ message: effect, skill: 'any' }),
});
const WAYS = {
  'stateless MCP': mcp('stateless'),
  'MCP with sessions': mcp('sessions'),
  'MCP over SSE': mcp('sse'),
  "a run's own MCP connection": mcp('sessions', { perRun: true }),
  'an HTTP service': {
    start: () => startProtectedApi(provider),
    configure: (url, oauth) => httpService('it', { url }, {}, { oauth }),
    target: (method) => ({ kind: 'service', service: 'it', method }),
  },
  'an A2A agent': agent('a2a'),
  'a handoff': agent('handoff'),
};

async function setUp(way, { perUser = false, ...options } = {}) {
  const server = await way.start();
  onTestFinished(server.close);
  const tokens = tokensInMemory(provider, server.url);
  const configured = way.configure(server.url, { grant: 'authorization_code', perUser });
  const { connectors } = open(undefined, { connectors: { ...configured, tokens, ...options } });
  const runs = new Map();
  const runOf = (user) => runs.get(user) ?? runs.set(user, { ...caller(), user }).get(user);
  const prepare = (effect, user) => connectors.prepare(way.target(effect), runOf(user), new AbortController().signal);
  async function call(effect, { user = 'ann', ...rest } = {}) {
    const prepared = await prepare(effect, user);
    const given = { mayWrite: () => true, idempotencyKey: crypto.randomUUID(), ...rest };
    return prepared.kind === 'prepared' ? prepared.send(request(way.values?.(effect) ?? {}, given)) : prepared;
  }
  const accounts = () => server.effects.map(({ account }) => account);
  return { server, tokens, connectors, prepare, call, accounts, runOf };
}

describe.each(Object.entries(WAYS))('%s', (_name, way) => {
  const lacks = (generation, user = null) => ({
    kind: 'not_sent',
    consent: { server: way.name ?? 'it', user, generation },
  });

  it('asks for consent while a call is prepared: at first, for more scope, and after a revocation or a logout', async () => {
    const { server, tokens, prepare, call, accounts } = await setUp(way);
    expect(await prepare('write')).toMatchObject(lacks(0));
    expect(server.requests).toEqual([]);
    await tokens.consent('ann');
    expect(await call('write')).toMatchObject({ kind: 'result' });
    expect(await call('erase')).toMatchObject(lacks(1));
    await tokens.consent('ann', null, 'read write admin');
    expect(await call('erase')).toMatchObject({ kind: 'result' });
    await provider.revoke();
    expect(await call('write')).toMatchObject(lacks(2));
    await tokens.consent('ann');
    expect(await call('write')).toMatchObject({ kind: 'result' });
    tokens.logout();
    expect(await prepare('write')).toMatchObject(lacks(3));
    expect(accounts()).toEqual(['ann', 'ann', 'ann']);
  });

  it('follows a 401 with one refresh and one more try, in the same session', async () => {
    const { server, tokens, call } = await setUp(way);
    await tokens.consent('ann');
    await call('write');
    server.refusals.push(401);
    expect(await call('write')).toMatchObject({ kind: 'result' });
    expect([server.effects.length, tokens.refreshes]).toEqual([2, 1]);
    expect(new Set(server.requests.flatMap(({ session }) => session ?? [])).size).toBeLessThan(2);

    server.refusals.push(401, 401, 401);
    expect(await call('write')).toMatchObject({ kind: 'error', message: expect.stringContaining('new OAuth token') });
    expect([server.effects.length, tokens.refreshes, server.refusals.length]).toEqual([2, 2, 1]);
  });

  it('leaves a call unsent if, after a 401, the provider fails or hangs, or the lease runs out', async () => {
    const { server, tokens, call } = await setUp(way);
    await tokens.consent('ann');
    await call('write');
    server.refusals.push(401, 401, 401);
    tokens.beforeRefresh = () => ({ kind: 'not_sent', message: 'The provider is down.' });
    expect(await call('write')).toEqual({ kind: 'not_sent', message: 'The provider is down.' });

    let isHeld = true;
    tokens.beforeRefresh = () => void (isHeld = false);
    expect(await call('write', { mayWrite: () => isHeld })).toMatchObject({
      kind: 'not_sent',
      message: expect.stringMatching(/lease/),
    });

    const [stop, hanging] = [new AbortController(), Promise.withResolvers()];
    tokens.beforeRefresh = () => {
      stop.abort();
      return hanging.promise;
    };
    expect(await call('write', { signal: stop.signal })).toMatchObject({
      kind: 'not_sent',
      message: expect.stringMatching(/in time/),
    });
    const issued = provider.accessTokens.length;
    hanging.resolve();
    await until(() => provider.accessTokens.length > issued);
    await call('whoami');
    expect(server.effects.map(({ name }) => name)).toEqual(['write', 'whoami']);
  });

  it("makes each user's calls with that user's token", async () => {
    const { tokens, call, accounts } = await setUp(way, { perUser: true });
    await tokens.consent('ann@provider', 'ann');
    await call('write', { user: 'ann' });
    expect(await call('write', { user: 'bob' })).toMatchObject(lacks(0, 'bob'));
    await tokens.consent('bob@provider', 'bob');
    for (const user of ['bob', 'ann', 'bob']) await call('write', { user });
    expect(accounts()).toEqual(['ann@provider', 'bob@provider', 'ann@provider', 'bob@provider']);
  });
});

it("lists a per_user server with the caller's token, and with nobody's if there is no caller", async () => {
  const { server, tokens, connectors } = await setUp(WAYS['MCP with sessions'], { perUser: true });
  await tokens.consent('ann', 'ann');
  expect(await connectors.listTools('it', 'default', undefined, 'ann')).toMatchObject({ status: 'up' });
  expect(await connectors.listTools('it', 'default', undefined, 'bob')).toMatchObject({ consent: { user: 'bob' } });
  expect(await connectors.listTools('it', 'default')).toMatchObject({ status: 'down', consent: { user: null } });
  const content = { namespace: 'default', server: 'it', method: 'tools/list', params: {} };
  expect(await connectors.requestContent({ ...content, caller: 'bob' })).toMatchObject({ status: 'down' });
  expect(await connectors.requestContent({ ...content, caller: 'ann' })).toMatchObject({ status: 'answered' });
  expect(new Set(server.requests.flatMap(({ session }) => session ?? [])).size).toBe(1);
});

it("closes an unused connection to make room for another user's, but never one that is in use", async () => {
  const { server, tokens, call, accounts } = await setUp(WAYS['MCP with sessions'], {
    perUser: true,
    connectedRuns: 1,
  });
  for (const user of ['ann', 'bob']) await tokens.consent(user, user);
  const held = Promise.withResolvers();
  server.beforeAnswer = () => held.promise;
  const slow = call('write', { user: 'ann' });
  await until(() => server.effects.length === 1);
  expect(await call('write', { user: 'bob' })).toMatchObject({
    kind: 'not_sent',
    message: expect.stringMatching(/max_connected_runs/),
  });
  held.resolve();
  expect(await slow).toMatchObject({ kind: 'result' });
  for (const user of ['bob', 'ann']) await call('write', { user });
  expect(accounts()).toEqual(['ann', 'bob', 'ann']);
  expect(new Set(server.requests.flatMap(({ session }) => session ?? [])).size).toBe(3);
});

it("asks the run's worker for its lease again before the holder of a caller's connection tries once more", async () => {
  const way = WAYS["a run's own MCP connection"];
  const [boxes, row] = [new Map(), { record: null }];
  const callers = {
    store: { read: async () => row.record, replace: async (_key, _old, record) => Boolean((row.record = record)) },
    mailboxes: {
      openMailbox: async (address, receive) => boxes.set(address, receive) && (() => boxes.delete(address)),
      deliver: async (address, message) => boxes.has(address) && (boxes.get(address)(message), true),
    },
    env: {},
    secretsOf: async () => new SecretMask([]),
  };
  const { server, tokens, connectors, accounts } = await setUp(way, { perUser: true, callers });
  const other = open(undefined, { connectors: { ...way.configure(server.url, { perUser: true }), tokens, callers } });
  const run = { ...caller('default', { callerConnections: true }), claimed: { startedBy: 'ann', startedById: 'key' } };
  await tokens.consent('ann', 'key');
  await connectors.prepare(way.target('write'), run, new AbortController().signal);
  let isHeld = true;
  const send = () => other.send(way.target('write'), {}, { mayWrite: () => isHeld }, run);
  server.refusals.push(401);
  expect(await send()).toMatchObject({ kind: 'result' });
  server.refusals.push(401);
  tokens.beforeRefresh = () => void (isHeld = false);
  expect(await send()).toMatchObject({ kind: 'not_sent' });
  expect([accounts(), tokens.refreshes]).toEqual([['ann'], 2]);
});

it("polls an agent's task with a new token, and reads its card with none", async () => {
  const { server, tokens, connectors, call } = await setUp(WAYS['an A2A agent']);
  expect(await connectors.listTools('a2a-card/it', 'default')).toMatchObject({ profile: { name: 'Protected' } });
  await tokens.consent('ann');
  await call('write');
  await provider.expireAccessTokens();
  const resume = { state: { task: 'unknown', context: '', since: Date.now(), answers: 0 }, answer: null };
  expect(await call('write', { resume })).toMatchObject({ code: 'task_lost' });
  await provider.revoke();
  expect(await call('write', { resume })).toMatchObject({ kind: 'not_sent', consent: { server: 'a2a:it' } });
  expect([server.effects.length, tokens.refreshes]).toEqual([1, 2]);
});

it("has a guide's lookup of its tools wait for the consent", async () => {
  const { connectors, runOf } = await setUp(WAYS['stateless MCP']);
  const lookup = await connectors.prepare({ kind: 'tool_lookup' }, runOf('ann'), new AbortController().signal);
  expect(await lookup.send(request({ names: ['it-write'] }))).toMatchObject({ consent: { server: 'it' } });
});

describe('a server that misbehaves', () => {
  const oauth = { grant: 'client_credentials', perUser: false };
  const token = { kind: 'token', value: 'a-token-for-one-origin', generation: 1 };
  const tokens = { get: async () => token, rejected: async () => token };

  it('gets no token sent to another origin, by a redirect, an endpoint event or a card', async () => {
    const seen = [];
    const other = `http://127.0.0.1:${await serve(({ headers }, response) => {
      seen.push(headers.authorization);
      response.writeHead(404).end();
    })}`;
    const card = {
      name: 'It',
      supportedInterfaces: [{ url: other, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    };
    const url = `http://127.0.0.1:${await serve(({ url: path }, response) => {
      if (path === '/sse')
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`event: endpoint\ndata: ${other}\n\n`);
      else if (path.endsWith('.json')) response.end(JSON.stringify(card));
      else response.writeHead(307, { location: other }).end();
    })}`;
    for (const [kind, path] of [
      ['sse', '/sse'],
      ['sse', '/moved'],
      ['http', '/moved'],
    ]) {
      const { call } = open({ kind, url: url + path, headers: {} }, { oauth, connectors: { tokens } });
      expect((await call('write')).kind).toMatch(/refused|not_sent/);
    }
    const agents = new Map([['it', { url, headers: {}, oauth }]]);
    const { send } = open(undefined, { connectors: { ...httpService('it', { url }, {}, { oauth }), agents, tokens } });
    expect(await send({ kind: 'a2a', agent: 'it' })).toMatchObject({ code: 'bad_agent_card' });
    expect(await send({ kind: 'service', service: 'it', method: 'write' })).toMatchObject({ kind: 'interrupted' });
    expect(seen.filter(Boolean)).toEqual([]);
  });

  async function callAnswering(answerCall, own = tokens) {
    const requests = [];
    const port = await serve(async (incoming, response) => {
      const { id, method } = await json(incoming).catch(() => ({
        method: incoming.headers['last-event-id'] && 'resume',
      }));
      const answer = (body, status = 200) =>
        response
          .writeHead(status, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
      const about = {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'it', version: '1' },
      };
      requests.push(method);
      if (method === 'initialize') answer({ result: about });
      else if (method === 'tools/list') answer({ result: { tools: [{ name: 'write' }] } });
      else if (method === 'tools/call') answerCall(answer, response);
      else if (method === 'resume') response.writeHead(401).end();
      else if (id === undefined) response.writeHead(method ? 202 : 405).end();
      else answer({ error: { code: -32_601, message: 'Unknown' } });
    });
    const transport = { kind: 'http', url: `http://127.0.0.1:${port}`, headers: {} };
    const outcome = await open(transport, { oauth, connectors: { tokens: own } }).call(
      'write',
      {},
      { mayWrite: () => true },
    );
    return { kind: outcome.kind, calls: requests.filter((method) => method === 'tools/call').length, requests };
  }

  it('is not called again after a 401 that comes with a result', async () => {
    const ending = await callAnswering((answer) => answer({ result: { content: [] } }, 401));
    expect(ending).toMatchObject({ kind: 'interrupted', calls: 1 });
  });

  it('leaves the outcome unknown if the grant ends before a broken stream is resumed', async () => {
    const lost = { kind: 'needs_consent', generation: 1, reason: 'lost', message: 'Withdrawn.' };
    const ending = await callAnswering(
      (_answer, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end('id: 1\ndata: \n\n'),
      { ...tokens, rejected: async () => lost },
    );
    expect(ending).toMatchObject({ kind: 'interrupted', calls: 1, requests: expect.arrayContaining(['resume']) });
  });

  it('is refused for good if it turns down every token in the handshake', async () => {
    let refreshes = 0;
    const port = await serve((_request, response) => response.writeHead(401).end());
    const counting = { ...tokens, rejected: async () => ++refreshes && token };
    for (const kind of ['http', 'sse']) {
      const { call } = open(
        { kind, url: `http://127.0.0.1:${port}`, headers: {} },
        { oauth, connectors: { tokens: counting } },
      );
      expect(await call('write')).toMatchObject({ kind: 'refused', code: 'server_unauthorized' });
    }
    expect(refreshes).toBe(2);
  });

  it.each(['http', 'sse'])(
    'needs consent if the grant is found to have ended in the handshake over %s',
    async (kind) => {
      const port = await serve((_request, response) => response.writeHead(401).end());
      const ended = {
        ...tokens,
        rejected: async () => ({ kind: 'needs_consent', generation: 1, reason: 'lost', message: 'No.' }),
      };
      const { call } = open(
        { kind, url: `http://127.0.0.1:${port}`, headers: {} },
        { oauth, connectors: { tokens: ended } },
      );
      expect(await call('write')).toMatchObject({ kind: 'not_sent', consent: { generation: 1 } });
    },
  );
});
