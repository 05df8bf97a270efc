import { text } from 'node:stream/consumers';
import { offerAgent } from '@belay/engine';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { caller, open, request, serve } from '../../test/harness.ts';
import { readCard } from './read-wire.ts';

const face = (more = {}) => ({
  supportedInterfaces: [{ url: '/rpc', protocolBinding: 'JSONRPC', protocolVersion: '1.0', ...more }],
});

/** An agent with this card. `respond` gives each reply's body, or its status and body. */
async function agentWith(card, respond) {
  const requests = [];
  const port = await serve(async (incoming, response) => {
    const send = (body, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (incoming.url.includes('.well-known')) return send(card);
    const body = JSON.parse((await text(incoming)) || '{}');
    requests.push({ path: incoming.url, version: incoming.headers['a2a-version'], ...body });
    const reply = respond(requests.at(-1));
    return Array.isArray(reply) ? send(reply[1], reply[0]) : send(reply);
  });
  const agents = new Map([['it', { url: `http://127.0.0.1:${port}/base`, headers: {} }]]);
  const { send, connectors } = open(undefined, { resultBytes: 10_000, connectors: { agents } });
  const call = (more = {}, message = 'Pay.') => send({ kind: 'a2a', agent: 'it' }, { message }, { round: 0, ...more });
  const relay = () => connectors.prepare({ kind: 'a2a', agent: 'it', relay: true }, caller());
  return { requests, port, relay, call, resume: ({ state }, answer = null) => call({ resume: { state, answer } }) };
}

const by = (role, words) => ({ messageId: words, role, parts: [{ text: words }] });
const taskIn = (state, more = {}) => ({ id: 't', status: { state }, ...more });
const paid = { task: taskIn('completed', { artifacts: [{ parts: [{ text: 'Paid.' }] }] }) };
const PAID = { kind: 'result', value: 'Paid.' };
const unknown = (words) => ({ kind: 'interrupted', message: expect.stringMatching(`^The agent "it" .*${words}`) });

test.each([
  ['a patch version', face({ protocolVersion: '1.0.1' }), { method: 'SendMessage', version: '1.0' }],
  [
    'no version and no binding',
    { supportedInterfaces: [{ url: 'rpc/' }] },
    { method: 'SendMessage', path: '/base/rpc/' },
  ],
  ['a tenant', face({ tenant: 'a' }), { params: { tenant: 'a' } }],
  [
    'snake_case, a tenant and a trailing slash',
    {
      supported_interfaces: [
        { url: '/rest/?k=1', protocol_binding: 'HTTP+JSON', protocol_version: '1.0', tenant: 'a b' },
      ],
    },
    { path: '/rest/a%20b/message:send?k=1', message: { parts: [{ text: 'Pay.' }] } },
  ],
  ['version 0.2', { url: '/rpc', protocolVersion: '0.2.6' }, { method: 'message/send', version: '0.3' }],
  [
    'gRPC first',
    { url: 'localhost:1', preferredTransport: 'GRPC', additionalInterfaces: [{ url: '/r', transport: 'HTTP+JSON' }] },
    { path: '/r/v1/message:send', message: { content: [{ text: 'Pay.' }] } },
  ],
])('an agent is called if its card has %s', async (_, card, sent) => {
  const agent = await agentWith(card, ({ method }) => (method ? { result: paid } : paid));
  expect(await agent.call()).toEqual(PAID);
  expect(agent.requests).toMatchObject([sent]);
});

test.each([
  [{}, 'it has no supportedInterfaces and no url'],
  [face({ url: null }), 'supportedInterfaces[0].url is missing'],
  [face({ protocolBinding: 'GRPC' }), 'supportedInterfaces[0].protocolBinding is "GRPC"'],
  [face({ protocolVersion: '2.0' }), 'supportedInterfaces[0].protocolVersion is "2.0"'],
  [{ url: 'ftp://127.0.0.1' }, 'url is "ftp://127.0.0.1"'],
])('the card %j is refused, since %s', async (card, fault) => {
  expect(await (await agentWith(card, () => paid)).call()).toEqual({
    kind: 'refused',
    code: 'bad_agent_card',
    message: expect.stringContaining(`The agent "it" has a card that Belay cannot use: ${fault}`),
  });
});

test('the other version is tried only if the card left it open', async () => {
  const old = ({ method }) => (method === 'message/send' ? { result: paid } : { error: { code: -32_601 } });
  expect(await (await agentWith({ url: '/rpc', protocolVersion: '1.0.0' }, old)).call()).toEqual(PAID);
  expect(await (await agentWith(face(), old)).call()).toMatchObject({ kind: 'error' });
});

test.each([
  [{ result: { kind: 'message', ...by('agent', 'Paid.') }, error: null }, PAID],
  [{ result: { task: null, message: by(2, 'Paid.') } }, PAID],
  [
    { result: null, error: { code: -32_602, message: 'No account' } },
    { kind: 'error', message: 'The agent "it" refused: No account' },
  ],
  [
    { error: { code: -32_602, message: null } },
    { kind: 'error', message: 'The agent "it" refused with the JSON-RPC error -32602.' },
  ],
  [[429, { error: { message: 'Later.' } }], { kind: 'not_sent', message: 'The agent "it" answered HTTP 429: Later.' }],
  [{ error: {} }, unknown('an error that has no code')],
  ['OK', unknown('not a JSON object')],
  [{ result: null, error: null }, unknown('neither a task nor a message')],
  [{ result: { paid: true } }, unknown('neither a task nor a message')],
  [{ result: { task: { status: { state: 2 } } } }, unknown('id is missing')],
  [{ result: { task: {} } }, unknown('status.state is missing')],
  [{ result: taskIn(3, { artifacts: 'Paid.' }) }, unknown('artifacts is not a list')],
  [{ result: { message: { parts: [{ hologram: 1 }] } } }, unknown('parts\\[0] holds no text')],
  [{ result: { message: by('user', 'run/step') } }, unknown('the one that Belay sent')],
])('the first reply %j gives %j', async (reply, outcome) => {
  expect(await (await agentWith(face(), () => reply)).call()).toMatchObject(outcome);
});

test.each([
  [{ result: taskIn('TASK_STATE_PAUSED') }, unknown('status.state is "TASK_STATE_PAUSED"')],
  [{ result: { id: 't' } }, unknown('status.state is missing')],
  [{ result: taskIn(3, { artifacts: [{ parts: 1 }] }) }, { kind: 'refused', code: 'bad_agent_reply', uncertain: true }],
  [{ error: { code: -32_001 } }, { code: 'task_lost', uncertain: true }],
  [[404, { message: 'Task not found' }], { code: 'task_lost' }],
  [[404, { error: { code: 404, details: [{ reason: 'TASK_NOT_FOUND' }] } }], { code: 'task_lost' }],
])('the poll %j gives %j, and does not count as work in progress', async (reply, outcome) => {
  const agent = await agentWith(face(), ({ method }) => (method === 'GetTask' ? reply : { result: { id: 't' } }));
  expect(await agent.resume(await agent.call())).toMatchObject(outcome);
});

/** Keeps all that it says in the history, and honours `historyLength`. Each message moves it to its next turn. */
function historian(...turns) {
  let turn = -1;
  return agentWith(face(), ({ method, params }) => {
    if (method === 'SendMessage') return { result: { task: taskIn(++turn === 0 ? 'submitted' : 'working') } };
    const [state, ...history] = turns[turn];
    return { result: taskIn(state, { history: params.historyLength ? history.slice(-params.historyLength) : [] }) };
  });
}

test.each([
  ['completed', { kind: 'result', value: 'Words' }],
  ['failed', { code: 'task_failed', message: 'The agent "it" failed the task: Words' }],
  ['input-required', { question: { prompt: 'The agent "it" asks: Words' } }],
])('the words of a task that is %s are fetched from its history', async (state, outcome) => {
  const agent = await historian([state, by('user', 'Pay.'), by('agent', 'Words')]);
  expect(await agent.resume(await agent.call())).toMatchObject(outcome);
});

test.each([
  [['completed', by('agent', 'Sure?')], { kind: 'result', value: null }],
  [['completed', by('user', 'Yes'), by('agent', 'Sure?')], { kind: 'result', value: null }],
  [['input-required', by('agent', 'Sure?'), by('user', 'Yes')], { kind: 'pending' }],
  [
    ['input-required', by('agent', 'Sure?'), by('agent', 'Really?')],
    { question: { prompt: 'The agent "it" asks: Really?' } },
  ],
])('an answered question is not taken for what follows it, in %j', async (after, outcome) => {
  const agent = await historian(['input-required', by('agent', 'Sure?')], after);
  const question = await agent.resume(await agent.call());
  expect(await agent.resume(await agent.resume(question, 'Yes'))).toMatchObject(outcome);
});

const NOTE = by('agent', 'Working on it...');
const at = (seconds) => ({ timestamp: `2026-01-01T00:00:${seconds}Z` });

/** Goes through the statuses, one for each request. As the SDKs do, it keeps their messages in the history. */
async function outcomeAfter(statuses, added = []) {
  let turn = -1;
  const agent = await agentWith(face(), ({ method, params }) => {
    turn = Math.min(turn + 1, statuses.length - 1);
    const said = statuses.slice(0, turn).flatMap(({ message }) => message ?? []);
    const history = params.historyLength ? [by('user', 'Pay.'), ...said, ...added] : [];
    const task = { id: 't', status: statuses[turn], history };
    return { result: method === 'SendMessage' ? { task } : task };
  });
  let outcome = await agent.call();
  while (outcome.kind === 'pending') outcome = await agent.resume(outcome);
  return outcome;
}

const noting = (more = {}) => ({ state: 'working', message: NOTE, ...more });

test.each([
  ['in the first reply', [noting(), { state: 'completed' }]],
  ['by a poll', [{ state: 'submitted' }, noting(), { state: 'completed' }]],
  ['before a poll that showed none', [noting(), { state: 'working' }, { state: 'completed' }]],
  ['after another', [noting({ message: by('agent', 'Starting') }), noting(), { state: 'completed' }]],
  ['well before the end', [noting(at('01.250')), { state: 'completed', ...at('01.750') }]],
  ['on a clock of whole seconds', [noting(at('01')), { state: 'completed', ...at('01') }]],
])('a progress note that was seen %s is not the result', async (_, statuses) => {
  expect(await outcomeAfter(statuses)).toEqual({ kind: 'result', value: null });
});

test.each([
  ['failed', { message: 'The agent "it" failed the task.' }],
  ['input-required', { question: { prompt: 'The agent "it" asks: It did not say for what.' } }],
])('a progress note is not taken for the words of a task that is %s', async (state, outcome) => {
  expect(await outcomeAfter([noting(), { state }])).toMatchObject(outcome);
});

test('an answer that follows a progress note in the history is the result', async () => {
  expect(await outcomeAfter([noting(), { state: 'completed' }], [by('agent', 'Paid.')])).toEqual(PAID);
});

test('an answer that was sent as a working status just before the end is the result, even if a poll saw it', async () => {
  const answering = noting({ message: by('agent', 'Paid.'), ...at('01.250000') });
  expect(await outcomeAfter([noting(), answering, { state: 'completed', ...at('01.253000') }])).toEqual(PAID);
});

test('the reply to an answer is the result, if the agent waited for the end', async () => {
  const asking = taskIn('input-required');
  const agent = await agentWith(face(), ({ params }) => ({ result: params.message?.taskId ? paid : asking }));
  expect(await agent.resume(await agent.resume(await agent.call()), 'Yes')).toEqual(PAID);
});

test("Belay's own message in the history does not count against the size of a result", async () => {
  const agent = await agentWith(face(), ({ params: { message } }) => ({
    result: taskIn(3, {
      history: [message, by('agent', message.parts[0].text === 'Much' ? 'x'.repeat(10_001) : 'Paid.')],
    }),
  }));
  expect(await agent.call({}, 'x'.repeat(50_000))).toEqual(PAID);
  expect(await agent.call({}, 'Much')).toMatchObject({ code: 'limit_exceeded' });
});

/** The document with any of its fields left out, null or in snake_case, but for those that `needed` names. */
function loosened(value, needed) {
  if (Array.isArray(value)) return fc.tuple(...value.map((item) => loosened(item, needed)));
  if (typeof value !== 'object') return fc.constant(value);
  const fields = Object.entries(value).map(([name, item]) =>
    fc.tuple(
      fc.constantFrom(name, name.replace(/[A-Z]/g, '_$&').toLowerCase()),
      needed.includes(name)
        ? loosened(item, needed)
        : fc.oneof(loosened(item, needed), fc.constantFrom(null, undefined)),
    ),
  );
  return fc.tuple(...fields).map((entries) => JSON.parse(JSON.stringify(Object.fromEntries(entries))));
}

test('a card needs only an address, and no model is shown what it lacks', async () => {
  const card = {
    ...face({ tenant: 'a' }),
    description: 'Pays.',
    capabilities: { streaming: true, extensions: [{ uri: 'urn:a', required: false }] },
    securitySchemes: { key: { apiKeySecurityScheme: { name: 'k' } } },
    skills: [{ id: 'pay', name: 'Pay', description: 'Pays one.', tags: ['a'] }],
  };
  const check = (document) => {
    const read = readCard(document, 'http://127.0.0.1/');
    expect(read.interfaces).toMatchObject([{ binding: 'JSONRPC', version: '1.0' }]);
    expect(offerAgent('it', read).description).toMatch(
      /^Ask the agent it\.( Pays\.)?(\nIts skills:\n- [pP]ay(: Pays one\.)?)?$/,
    );
  };
  await fc.assert(fc.property(loosened(card, ['supportedInterfaces', 'url']), check), { seed: 1, numRuns: 300 });
});

test('a task needs only its state and its words, and with less it gives no wrong result', async () => {
  const message = (role, messageId, words) => ({
    messageId,
    role,
    taskId: 't',
    parts: [{ kind: 'text', text: words, metadata: {} }],
  });
  const task = {
    id: 't',
    contextId: 'c',
    status: { state: 3, timestamp: '2026-01-01T00:00:00Z', message: message(2, 'm', 'Paid.') },
    artifacts: [{ artifactId: 'a', name: 'a', parts: [{ text: 'Paid.', mediaType: 'text/plain' }] }],
    history: [message(1, 'run/step', 'Pay.'), message(2, 'm', 'Paid.')],
  };
  let reply;
  const agent = await agentWith(face(), () => ({ result: { task: reply }, error: null }));
  const outcomes = async (needed) => {
    const seen = new Set();
    const check = async (document) => {
      reply = document;
      const { kind, value, message: words } = await agent.call();
      seen.add(kind === 'result' ? value : (words ?? kind));
    };
    await fc.assert(fc.asyncProperty(loosened(task, needed), check), { seed: 1, numRuns: 100 });
    return seen;
  };
  for (const place of ['artifacts', 'message'])
    expect(await outcomes(['status', 'state', place, 'parts', 'text'])).toEqual(new Set(['Paid.']));
  const unread = `The agent "it" gave a reply that cannot be read: its task's status.state is missing.`;
  expect(await outcomes(['status', 'history'])).toEqual(new Set(['Paid.', null, 'pending', unread]));
});

const RELAYED = { message: 'Pay.', parts: [{ text: 'Pay.' }], context_id: 'c' };

test.each([
  ['Unknown contextId', 2],
  ['Context c was not found', 2],
  ['The maximum context length was exceeded', 1],
  ['Invalid context window', 1],
])('a relayed message that is refused with %j is sent %i times', async (message, times) => {
  const agent = await agentWith(face(), () => ({ error: { code: -32_602, message } }));
  expect((await (await agent.relay()).send(request(RELAYED, { round: 0 }))).kind).toBe('error');
  expect(agent.requests).toHaveLength(times);
});

test("a step whose agent has forgotten the thread's context starts a new one", async () => {
  const agent = await agentWith(face(), ({ params }) =>
    params.message.contextId
      ? { error: { code: -32_602, message: 'Unknown contextId' } }
      : { result: { task: { ...paid.task, contextId: 'c' } } },
  );
  const kept = [];
  const remoteContext = { id: 'old', keep: (id) => kept.push(id) };
  const outcome = await agent.call({ remoteContext });
  expect([outcome.kind, kept]).toEqual(['result', ['c']]);
});

test("a relayed task that completes as it is cancelled does not show its agent's address", async () => {
  const agent = await agentWith(face(), ({ method }) => {
    const artifacts = [{ parts: [{ text: `See http://127.0.0.1:${agent.port}/docs` }] }];
    return { result: method === 'SendMessage' ? { task: taskIn('working') } : taskIn('completed', { artifacts }) };
  });
  const call = await agent.relay();
  const { state } = await call.send(request(RELAYED, { round: 0 }));
  expect(await call.cancel(state)).toMatchObject({ kind: 'result', value: 'See [hidden]' });
});
