// Exposed agents and workflows as agents. The official SDK is both the client and the agent behind Belay.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import {
  AgentCard,
  Message,
  SendMessageRequest,
  StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { LegacyJsonRpcTransport, LegacyRestTransport } from '@a2a-js/sdk/compat/v0_3/client';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { afterAll, describe, expect, test } from 'vitest';
import { agentAt, bearer, loopbackServer, request, resultOf } from './a2a-peer.ts';
import { apiAt, eventually, query, stackForFile, steps } from './stack.ts';

const TOKEN = 'token-of-the-remote-agent';
const app = express();
const listener = app.listen(0, '127.0.0.1');
await once(listener, 'listening');
afterAll(() => listener.close().closeAllConnections());
const host = `127.0.0.1:${listener.address().port}`;
const received = [];
const requests = [];
const cancelled = [];
const gates = new Map();
const gate = (name) => gates.get(name) ?? gates.set(name, Promise.withResolvers()).get(name);
const copiesOf = (text) => received.filter(({ parts }) => parts[0].text === text);
const says = (text) => ({ messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] });

/** The first word of a message says what the agent does. By default it gives the parts back. */
const executor = {
  async execute({ taskId, contextId, task, userMessage, request: sent }, bus) {
    requests.push(SendMessageRequest.toJSON(sent));
    const message = { ...Message.toJSON(userMessage), taskId, contextId };
    received.push(message);
    const { text = '' } = message.parts[0];
    const [word] = text.split(' ');
    const status = (state, words?) =>
      bus.publish(
        AgentEvent.statusUpdate(
          TaskStatusUpdateEvent.fromJSON({
            taskId,
            contextId,
            status: { state: `TASK_STATE_${state}`, message: words && says(words) },
          }),
        ),
      );
    const artifact = (artifactId, parts, append = false) =>
      bus.publish(
        AgentEvent.artifactUpdate(
          TaskArtifactUpdateEvent.fromJSON({
            taskId,
            contextId,
            append,
            artifact: { artifactId, name: artifactId, parts },
          }),
        ),
      );
    if (word === 'chat')
      return bus.publish(AgentEvent.message(Message.fromJSON({ ...says('Hello.'), contextId: `own-${contextId}` })));
    bus.publish(
      AgentEvent.task(
        task ??
          Task.fromJSON({
            id: taskId,
            contextId,
            status: { state: 'TASK_STATE_WORKING' },
            history: [message],
            metadata: { cost: 3 },
          }),
      ),
    );
    if (word === 'end') return status(text.split(' ')[1], 'Because.');
    if (word === 'hold') await gate(text).promise;
    if (word === 'stream') {
      status('WORKING', 'Reading.');
      status('WORKING', 'Writing.');
      artifact('story', [{ text: 'Once ' }]);
      await gate(text).promise;
      artifact('story', [{ text: 'upon' }], true);
    } else if (word === 'unkept') {
      status('WORKING', 'Never stored.');
      await gate(text).promise;
    } else if (word === 'leak') {
      artifact('a', [
        { text: `See http://${host}/docs with ${TOKEN}` },
        { url: 'http://127.0.0.1:1/other' },
        { url: `http://${host}/report`, filename: 'r.txt' },
      ]);
    } else if (word === 'link') {
      artifact('a', [{ url: `http://${host}${text.split(' ')[1]}` }]);
    } else {
      artifact('echo', message.parts);
      artifact('count', [{ data: { parts: message.parts.length } }]);
    }
    status('COMPLETED');
  },
  async cancelTask(taskId, bus) {
    cancelled.push(taskId);
    const { contextId } = received.find((message) => message.taskId === taskId);
    bus.publish(
      AgentEvent.statusUpdate(
        TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state: 'TASK_STATE_CANCELED' } }),
      ),
    );
  },
};
const skills = [{ id: 'repeat', name: 'Repeat', description: 'Says it again.', tags: ['echo'] }];
const BINDINGS = {
  parrot: ['JSONRPC', '1.0'],
  rest: ['HTTP+JSON', '1.0'],
  old: ['JSONRPC', '0.3'],
  oldrest: ['HTTP+JSON', '0.3'],
  strict: ['JSONRPC', '1.0'],
};
/** Only a stream shows this agent's status messages. */
class ForgetfulStore extends InMemoryTaskStore {
  override save(task, context) {
    return super.save({ ...task, history: [], status: { ...task.status, message: undefined } }, context);
  }
}
app.get('/report', (_, response) => response.type('text/plain').send('The report.'));
app.use((incoming, response, next) =>
  incoming.headers.authorization === `Bearer ${TOKEN}` ? next() : response.sendStatus(401),
);
app.post('/strict', express.json(), ({ body: { id, params: given } }, response, next) => {
  const context = given.message?.contextId;
  if (!context || received.some(({ contextId }) => contextId === context)) return next();
  return response.json({ jsonrpc: '2.0', id, error: { code: -32_602, message: 'Unknown contextId' } });
});
app.get('/private', (_, response) => response.send('For Belay alone.'));
for (const [name, [protocolBinding, protocolVersion]] of Object.entries({
  ...BINDINGS,
  finance: BINDINGS.parrot,
  forgetful: BINDINGS.parrot,
})) {
  const card = {
    name: 'Parrot',
    description: 'Repeats things.',
    version: '7',
    documentationUrl: `http://${host}/docs`,
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain', 'image/png'],
    supportedInterfaces: [{ url: `http://${host}/${name}`, protocolBinding, protocolVersion }],
    skills,
  };
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON(card),
    name === 'forgetful' ? new ForgetfulStore() : new InMemoryTaskStore(),
    executor,
  );
  const options = {
    requestHandler,
    userBuilder: UserBuilder.noAuthentication,
    legacyCompat: { enabled: protocolVersion === '0.3' },
  };
  app.get(`/${name}/.well-known/agent-card.json`, (_, response) => response.json(card));
  app.use(`/${name}`, (protocolBinding === 'JSONRPC' ? jsonRpcHandler : restHandler)(options));
}

const pushed = [];
const hook = await loopbackServer(async (incoming, response) =>
  response.end(String(pushed.push(await json(incoming)))),
);
afterAll(hook.close);
const broken = await loopbackServer((incoming) => incoming.socket.destroy());
afterAll(broken.close);
const entry = (path, more = {}) => ({
  url: `http://${host}/${path}`,
  headers: { Authorization: `Bearer ${TOKEN}` },
  expose: true,
  ...more,
});
const stack = await stackForFile({
  redis: true,
  settings: {
    allow: { hosts: [hook.host] },
    a2a_agents: {
      ...Object.fromEntries(Object.keys(BINDINGS).map((name) => [name, entry(name)])),
      finance: entry('finance', { expose: { roles: ['finance'] } }),
      forgetful: entry('forgetful', { expose: { roles: ['finance'] } }),
      unexposed: entry('parrot', { expose: false }),
      down: { url: broken.url, expose: true },
      locked: entry('parrot', { headers: {} }),
    },
    policies: [
      { name: 'big', tools: ['a2a:finance'], when: 'args.input.amount > 500', approval: {} },
      { name: 'huge', tools: ['a2a:finance'], when: 'args.input.amount > 5000', deny: 'Too much.' },
    ],
  },
});
let { api } = stack;
const newKey = async (name, more = {}) => (await api.ok('POST', '/keys', { name, scopes: ['run'], ...more })).key;
const [ann, bob] = [await newKey('ann', { roles: ['finance'] }), await newKey('bob')];
const publish = (id, inputs, result) =>
  api.ok('POST', '/workflows', { ...steps(id, { id: 'done', type: 'end', result }), inputs });
await publish('greet', { name: { type: 'string', required: true } }, `Hello, \${{ input.name }}`);
await publish('facts', undefined, { input: '$input', context: `\${{ run.context_id }}` });

const fetchAs = (key) => (url, init?) => {
  const headers = new Headers(init?.headers);
  headers.set('authorization', `Bearer ${key}`);
  return fetch(url, { ...init, headers });
};
const discover = (Factory) => (url, fetchImpl) =>
  new ClientFactory({
    transports: [new Factory({ fetchImpl })],
    cardResolver: new DefaultAgentCardResolver({ fetchImpl }),
  }).createFromUrl(`${url}/`);
const CLIENTS = {
  '1.0 JSON-RPC': discover(JsonRpcTransportFactory),
  '1.0 HTTP+JSON': discover(RestTransportFactory),
  '0.3 JSON-RPC': (endpoint, fetchImpl) => new LegacyJsonRpcTransport({ endpoint, fetchImpl }),
  '0.3 HTTP+JSON': (url, fetchImpl) => new LegacyRestTransport({ endpoint: `${url}/rest`, fetchImpl }),
};
const params = (parts, more = {}, configuration = {}) =>
  SendMessageRequest.fromJSON({
    message: {
      messageId: randomUUID(),
      role: 'ROLE_USER',
      parts: typeof parts === 'string' ? [{ text: parts }] : parts,
      ...more,
    },
    configuration,
  });
async function connect(path, key = ann, dialect = '1.0 JSON-RPC') {
  const client = await CLIENTS[dialect](`${api.url}/a2a/${path}`, fetchAs(key));
  return {
    client,
    send: async (...given: Parameters<typeof params>) => Task.toJSON(await client.sendMessage(params(...given))),
    get: async (id) => Task.toJSON(await client.getTask({ id })),
  };
}
const rpc = (path, method, values, key = ann) =>
  apiAt(api.url, key).send('POST', `/a2a${path}`, { jsonrpc: '2.0', id: 1, method, params: values });
const AT_ONCE = { returnImmediately: true };
const FILES = [
  { raw: 'AP+A/w==', mediaType: 'image/png' },
  { url: 'https://files.example/a.pdf', mediaType: 'application/pdf' },
];
const PARTS = [{ text: '{"not": "parsed"}' }, { data: { list: [1, null] } }, ...FILES, { text: 'Last.' }];

describe.each(Object.keys(CLIENTS))('over %s', (dialect) => {
  test('parts reach an exposed agent and come back unchanged, in separate artifacts', async () => {
    const task = await (await connect('agents/parrot', ann, dialect)).send(PARTS);
    expect(received.at(-1).parts).toEqual(PARTS);
    expect(task.status.state).toBe('TASK_STATE_COMPLETED');
    expect(task.artifacts).toEqual([
      { artifactId: 'echo', name: 'echo', parts: PARTS },
      { artifactId: 'count', name: 'count', parts: [{ data: { parts: 5 } }] },
    ]);
  });

  test('a stream has each note and chunk once, while the agent still works', async () => {
    const { client } = await connect('agents/parrot', ann, dialect);
    const seen = [];
    // This client of the SDK drops the field as it reads an event.
    const showsAppend = dialect !== '0.3 HTTP+JSON';
    for await (const event of client.sendMessageStream(params(`stream ${dialect}`))) {
      const { statusUpdate, artifactUpdate } = StreamResponse.toJSON(event);
      if (artifactUpdate) gate(`stream ${dialect}`).resolve();
      if (artifactUpdate) seen.push([artifactUpdate.artifact.parts, artifactUpdate.append ?? false]);
      if (statusUpdate) seen.push(statusUpdate.status.message?.parts[0].text ?? statusUpdate.status.state);
    }
    expect(seen.filter((event) => typeof event === 'string' && event !== 'TASK_STATE_WORKING')).toEqual([
      'Reading.',
      'Writing.',
      'TASK_STATE_COMPLETED',
    ]);
    expect(seen.filter(Array.isArray)).toEqual([
      [[{ text: 'Once ' }], false],
      [[{ text: 'upon' }], showsAppend],
    ]);
  });

  test("an agent's direct reply stays a message, in a stream too", async () => {
    const { client } = await connect('agents/parrot', ann, dialect);
    const reply = { role: 'ROLE_AGENT', parts: [{ text: 'Hello.' }] };
    expect(Message.toJSON(await client.sendMessage(params('chat')))).toMatchObject(reply);
    const events = await Array.fromAsync(client.sendMessageStream(params('chat')));
    expect(events.map((event) => StreamResponse.toJSON(event))).toMatchObject([{ message: reply }]);
  });

  test('a workflow takes text, data and files, and gives text as text', async () => {
    const greeting = await (await connect('workflows/greet', ann, dialect)).send('Ada');
    expect(greeting.artifacts[0].parts).toEqual([{ text: 'Hello, Ada' }]);
    const facts = await (await connect('workflows/facts', ann, dialect)).send([
      { text: 'Hi' },
      { data: { a: 1 } },
      { data: { skill: 2 } },
      ...FILES,
    ]);
    expect(resultOf(facts).input).toEqual({ message: 'Hi', a: 1, skill: 2, files: FILES });
  });
});

test.each(Object.keys(BINDINGS))('the remote agent "%s" asks, and gets the reply as it was sent', async (name) => {
  const { send } = await connect(`agents/${name}`);
  const asked = await send('end INPUT_REQUIRED');
  expect(asked.status).toMatchObject({
    state: 'TASK_STATE_INPUT_REQUIRED',
    message: { taskId: asked.id, parts: [{ text: 'Because.' }] },
  });
  const done = await send(PARTS, { taskId: asked.id });
  expect(done.artifacts[0].parts).toEqual(PARTS);
  expect(received.at(-1).taskId).toBe(received.at(-2).taskId);
  expect(done.history.map(({ parts }) => parts[0].text)).toEqual(['end INPUT_REQUIRED', 'Because.', PARTS[0].text]);
});

test("names and metadata pass through, and the task is a run under its caller's name", async () => {
  const parts = [
    { text: 'a', mediaType: 'text/markdown', metadata: { x: 1 } },
    { ...FILES[0], filename: 'a.png' },
  ];
  const task = await (await connect('agents/parrot')).send(parts, { metadata: { y: 2 } });
  expect(task.artifacts[0].parts).toEqual(parts);
  expect(received.at(-1).metadata).toEqual({ y: 2 });
  expect(await api.ok('GET', `/runs/${task.metadata.runId}`)).toMatchObject({
    started_by: 'ann',
    labels: { agent: 'parrot' },
  });
});

test('a status message that the agent only streams reaches the caller while the agent works', async () => {
  const { client } = await connect('agents/forgetful');
  const seen = [];
  for await (const event of client.sendMessageStream(params('unkept'))) {
    const { status } = StreamResponse.toJSON(event).statusUpdate ?? {};
    if (status?.message) gate('unkept').resolve();
    if (status?.message) seen.push(status.message.parts[0].text);
  }
  expect(seen).toEqual(['Never stored.']);
});

test("a request's options reach the agent, with references only to the caller's own tasks", async () => {
  const others = await (await connect('agents/parrot', bob)).send('earlier');
  const { client, send } = await connect('agents/parrot');
  const own = await send('earlier');
  expect(own.metadata).toMatchObject({ cost: 3, runId: own.id });
  const { taskId } = received.at(-1);
  const more = { extensions: ['urn:x'], referenceTaskIds: [others.id, own.id, received.at(-2).taskId, 'none'] };
  await client.sendMessage({ ...params('later', more, { acceptedOutputModes: ['image/png'] }), metadata: { z: 1 } });
  expect(requests.at(-1)).toMatchObject({
    message: { extensions: ['urn:x'], referenceTaskIds: [taskId] },
    configuration: { acceptedOutputModes: ['image/png'] },
    metadata: { z: 1 },
  });
});

test.each(['FAILED', 'REJECTED', 'CANCELED', 'AUTH_REQUIRED'])(
  'the remote state %s is shown with its message',
  async (state) => {
    const { id, status } = await (await connect('agents/parrot')).send(`end ${state}`);
    const found = [];
    for (const filter of ['FAILED', 'REJECTED', 'CANCELED', 'AUTH_REQUIRED', 'INPUT_REQUIRED']) {
      const { tasks = [] } = (await rpc('/agents/parrot', 'ListTasks', { status: `TASK_STATE_${filter}` })).body.result;
      if (tasks.some((task) => task.id === id)) found.push(filter);
    }
    expect(found).toEqual([state]);
    expect(status).toMatchObject({ state: `TASK_STATE_${state}`, message: { parts: [{ text: 'Because.' }] } });
  },
);

test('a cancel reaches the agent, and a push notification has the result', async () => {
  const { send, client } = await connect('agents/parrot');
  const { id } = await send('hold cancel', {}, AT_ONCE);
  await eventually(() => expect(copiesOf('hold cancel')).toHaveLength(1));
  expect(Task.toJSON(await client.cancelTask({ id })).status.state).toBe('TASK_STATE_CANCELED');
  expect(cancelled).toEqual([copiesOf('hold cancel')[0].taskId]);
  await send('push', {}, { taskPushNotificationConfig: { url: hook.url } });
  await eventually(() => expect(pushed.at(-1).task.artifacts[0].parts).toEqual([{ text: 'push' }]));
});

test.each(['chosen', undefined])("the context %s continues for its caller, and is not another's", async (given) => {
  const [own, other] = [await connect('agents/parrot'), await connect('agents/parrot', bob)];
  const { contextId } = await own.send('one', { contextId: given });
  await own.send('two', { contextId });
  await other.send('three', { contextId });
  await other.send('four', { contextId: received.at(-2).contextId });
  const [one, two, three, four] = received.slice(-4).map((message) => message.contextId);
  expect([two, three, four].map((context) => context === one)).toEqual([true, false, false]);

  const inRun = async (key, id) =>
    resultOf(await (await connect('workflows/facts', key)).send('x', { contextId: id })).context;
  const first = await inRun(ann, contextId);
  expect(
    [await inRun(ann, contextId), await inRun(bob, contextId), await inRun(bob, first)].map((id) => id === first),
  ).toEqual([true, false, false]);
});

test('an agent that replies with a message, in a context of its own, is called in that context next', async () => {
  const { send, client } = await connect('agents/parrot');
  const { contextId } = await client.sendMessage(params('chat'));
  await send('again', { contextId });
  expect(received.at(-1).contextId).toBe(`own-${received.at(-2).contextId}`);
});

test('an agent that takes only contexts of its own keeps one conversation too', async () => {
  const { send } = await connect('agents/strict');
  await send('strict', { contextId: (await send('strict')).contextId });
  const [first, second] = copiesOf('strict');
  expect(second.contextId).toBe(first.contextId);
});

test('a file that is not in base64 is refused', async () => {
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ raw: 'not base64!' }] };
  expect((await rpc('/agents/parrot', 'SendMessage', { message })).body.error.message).toContain(
    'message.parts[0].raw must be text in base64',
  );
});

test("an exposed agent's address and credentials are never shown", async () => {
  const { send } = await connect('agents/parrot');
  const leak = await send('leak');
  expect(leak.artifacts[0].parts).toMatchObject([
    { text: 'See [hidden] with [hidden]' },
    { text: expect.stringContaining("A file is on the agent's own host") },
    { text: expect.stringContaining(`The file "r.txt" is on the agent's own host`) },
  ]);

  const get = (path) => apiAt(api.url, ann).send('GET', path);
  const [card, down] = await Promise.all(
    ['parrot', 'down'].map((name) => get(`/a2a/agents/${name}/.well-known/agent-card.json`)),
  );
  expect(card.body).toMatchObject({
    name: 'Parrot',
    version: '7',
    skills,
    defaultInputModes: ['text/plain', 'image/png'],
    url: `${api.url}/a2a/agents/parrot`,
  });
  expect([down.status, down.body.detail]).toEqual([502, expect.stringContaining('The agent "down"')]);
  const locked = await (await connect('agents/locked', ann, '0.3 JSON-RPC')).send('Hi');
  expect(locked.status.state).toBe('TASK_STATE_FAILED');
  const runs = await Promise.all([leak, locked].map(({ id }) => api.ok('GET', `/runs/${id}`)));
  const shown = JSON.stringify([leak, runs, locked, card.body, down.body, (await get('/agents')).body]);
  expect([host, broken.host, TOKEN].filter((secret) => shown.includes(secret))).toEqual([]);
});

test("a link that an agent repeats reads nothing from the agent's host", async () => {
  const { send } = await connect('agents/parrot');
  expect((await send('link /report')).artifacts[0].parts).toEqual([
    { text: "A file is on the agent's own host, and was not passed on. The agent must send it as bytes." },
  ]);
});

test("policies judge a relayed task as they do a step, and an approver's edit is what is sent", async () => {
  const { send, get } = await connect('agents/finance');
  const count = received.length;
  expect((await send([{ data: { amount: 9000 } }])).status.message.parts[1].data.error.code).toBe('denied');
  const { id } = await send([{ data: { amount: 900 } }, FILES[0]]);
  await expect(send([{ data: { approved: true } }], { taskId: id })).rejects.toThrow(/approve scope/);
  expect(received).toHaveLength(count);
  const [item] = await api.items(id);
  await api.answer(item, { approved: true, arguments: { ...item.data.arguments, input: { amount: 600 } } });
  await eventually(async () =>
    expect((await get(id)).artifacts[0].parts).toEqual([{ data: { amount: 600 } }, FILES[0]]),
  );
});

test('a task is found only by its caller, and only at its own agent', async () => {
  const carl = await newKey('carl');
  const { id } = await (await connect('agents/parrot', carl)).send('mine', { messageId: 'same' });
  const other = await (await connect('workflows/greet', carl)).send('mine', { messageId: 'same' });
  for (const [path, key] of [
    ['/agents/parrot', bob],
    ['/agents/rest', carl],
    ['/workflows/greet', carl],
    ['', carl],
  ])
    expect((await rpc(path, 'GetTask', { id }, key)).body.error.code).toBe(-32_001);
  const listed = async (path) =>
    ((await rpc(path, 'ListTasks', {}, carl)).body.result.tasks ?? []).map((task) => task.id);
  expect(await Promise.all(['/agents/parrot', '/workflows/greet', ''].map(listed))).toEqual([[id], [other.id], []]);
});

test('an agent is served and listed only to those who may use it', async () => {
  const [reader, stranger] = [
    await newKey('reader', { scopes: ['read'] }),
    await newKey('stranger', { namespace: 'other' }),
  ];
  const refusals = [
    ['agents/parrot', '', 401],
    ['agents/parrot', reader, 403],
    ['agents/finance', bob, 403],
    ['agents/unexposed', ann, 404],
    ['agents/parrot', stranger, 404],
    ['workflows/greet', stranger, 404],
    ['workflows/a%00', ann, 404],
  ];
  for (const [path, key, status] of refusals) {
    expect((await apiAt(api.url, key).send('GET', `/a2a/${path}/.well-known/agent-card.json`)).status, path).toBe(
      status,
    );
    expect((await rpc(`/${path}`, 'ListTasks', {}, key)).status, path).toBe(status);
  }
  const listFor = (key) => apiAt(api.url, key).ok('GET', '/agents');
  const listing = await listFor(bob);
  expect(listing.map(({ name }) => name).toSorted()).toEqual([
    'down',
    'facts',
    'greet',
    'locked',
    'old',
    'oldrest',
    'parrot',
    'rest',
    'strict',
  ]);
  expect(listing).toContainEqual({
    name: 'parrot',
    kind: 'agent',
    description: 'Repeats things.',
    url: `${api.url}/a2a/agents/parrot`,
    skills,
  });
  expect([await listFor(reader), await listFor(stranger)]).toEqual([[], []]);

  const both = await newKey('both', { scopes: ['read', 'run'], roles: ['finance'] });
  const urls = (agents) => agents.map(({ url }) => url);
  const expected = urls(await listFor(both));
  expect(expected).toContain(`${api.url}/a2a/agents/finance`);
  expect(urls(resultOf(await agentAt(api.url, bearer(both)).send(request('introspect'))).agents)).toEqual(expected);
  const { stdout } = await stack.project.run(['agents'], { BELAY_URL: api.url, BELAY_API_KEY: bob });
  expect(stdout).toContain(`${api.url}/a2a/workflows/greet`);
});

test.each([
  [[{ data: [1] }], /must be an object of inputs/],
  [[{ text: 'a' }, { data: { message: 'b' } }], /the input "message" twice/],
  [[{ url: '' }], /message.parts\[0\]/],
])('a workflow refuses the parts %j', async (parts, problem) => {
  await expect((await connect('workflows/facts')).send(parts)).rejects.toThrow(problem);
});

test('a relayed task survives kill -9, and a repeated message reaches the agent once', async () => {
  const before = await connect('agents/parrot');
  const start = ({ send }) => send('hold crash', { messageId: 'once' }, AT_ONCE);
  const [{ id }, copy] = await Promise.all([start(before), start(before)]);
  expect(copy.id).toBe(id);
  await eventually(async () =>
    expect(await query(stack.database, "SELECT 1 FROM runs WHERE id = $1 AND state = 'parked'", id)).toHaveLength(1),
  );
  await stack.server.process.stop('SIGKILL');
  // It goes on in a cluster, where the process that serves the card is not the one that calls the agent.
  const [agent] = await Promise.all(['agent', 'worker', 'scheduler'].map((name) => stack.project.serve(name)));
  api = apiAt(agent.url);
  const after = await connect('agents/parrot');
  expect((await start(after)).id).toBe(id);
  gate('hold crash').resolve();
  await eventually(async () => expect((await after.get(id)).artifacts[0].parts).toEqual([{ text: 'hold crash' }]));
  expect(copiesOf('hold crash')).toHaveLength(1);
});

test('a process with no Redis, which can ask no worker, serves the card too', async () => {
  const { url } = await stack.project.serve('agent', { REDIS_URL: undefined });
  expect(await apiAt(url, ann).ok('GET', '/a2a/agents/parrot/.well-known/agent-card.json')).toMatchObject({
    name: 'Parrot',
    skills,
  });
});
