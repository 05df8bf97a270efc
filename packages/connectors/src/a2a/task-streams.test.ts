import { json } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { open, serve } from '../../test/harness.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });
const status = (state, text?) => ({ state, message: text && { messageId: text, role: 'agent', parts: [{ text }] } });
const task = (state, text?) => ({ task: { id: 't', status: status(state, text) } });
const update = (state, text?) => ({ statusUpdate: { taskId: 't', status: status(state, text) } });

/** `replies` has each method's reply. A list is the first events of a stream, which stays open. */
async function streamingAgent(replies, { relay = true, interfaces = [['JSONRPC', '1.0']] } = {}) {
  const [methods, saved, progress, streams] = [[], [], [], []];
  const emit = (result) => streams.at(-1).write(`data: ${JSON.stringify({ result })}\n\n`);
  const supportedInterfaces = interfaces.map(([protocolBinding, protocolVersion]) => ({
    url: '/',
    protocolBinding,
    protocolVersion,
  }));
  const port = await serve(async (incoming, response) => {
    const send = (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    if (incoming.method === 'GET') return send({ capabilities: { streaming: true }, supportedInterfaces });
    const { method } = await json(incoming);
    methods.push(method);
    const reply = replies[method];
    if (!Array.isArray(reply)) return send(reply.error ? reply : { result: reply });
    streams.push(response.setHeader('content-type', 'text/event-stream'));
    return reply.map(emit);
  });
  const agents = new Map([['it', { url: `http://127.0.0.1:${port}`, headers: {} }]]);
  const saveRelayed = async (_, { message }) => void saved.push(message?.parts[0].text);
  const { send } = open(undefined, { connectors: { agents, saveRelayed } });
  const call = (before?) =>
    send(
      { kind: 'a2a', agent: 'it', relay },
      { message: 'Pay.', parts: [{ text: 'Pay.' }] },
      {
        round: 0,
        onProgress: ({ message }) => progress.push(message),
        resume: before && { state: before.state, answer: null },
      },
    );
  return { methods, saved, progress, streams, emit, call };
}

test('a relayed task is journalled at its first event, and a broken stream is followed by a subscription', async () => {
  const agent = await streamingAgent({
    SendStreamingMessage: [update('working', 'One')],
    GetTask: task('working', 'Two'),
    SubscribeToTask: [task('working', 'Two'), update('working', 'Three')],
  });
  const started = await agent.call();
  expect(started).toMatchObject({ kind: 'pending', state: { task: 't' } });
  agent.streams[0].destroy();
  await eventually(async () => {
    await agent.call(started);
    expect(agent.saved).toContain('Three');
  });
  expect([...new Set(agent.saved)]).toEqual(['One', 'Two', 'Three']);
  expect(agent.methods.filter((method) => method !== 'GetTask')).toEqual(['SendStreamingMessage', 'SubscribeToTask']);
});

test('an agent that streams a task and does not store it still gives its result', async () => {
  const agent = await streamingAgent({
    SendStreamingMessage: [task('working')],
    GetTask: { error: { code: -32_001 } },
  });
  const started = await agent.call();
  expect((await agent.call(started)).kind).toBe('pending');
  agent.emit(update('completed', 'Paid.'));
  await eventually(() => expect(agent.saved).toContain('Paid.'));
  expect(await agent.call(started)).toMatchObject({ kind: 'result', value: { message: { id: 'Paid.' } } });
  await eventually(() => expect(agent.streams[0].destroyed).toBe(true));
});

test.each([
  [{ code: -32_601 }, ['SendMessage']],
  [{ code: -32_004, message: 'Streaming is not supported.' }, ['SendMessage']],
  [{ code: -32_004, message: 'I cannot pay.' }, []],
])('a stream that is refused with %j is followed by %j', async (error, next) => {
  const agent = await streamingAgent({ SendStreamingMessage: { error }, SendMessage: task('completed', 'Paid.') });
  await agent.call();
  expect(agent.methods).toEqual(['SendStreamingMessage', ...next]);
});

test('an agent of 0.3 is relayed to over JSON-RPC, and is never subscribed to', async () => {
  const interfaces = [
    ['HTTP+JSON', '0.3'],
    ['JSONRPC', '0.3'],
  ];
  const agent = await streamingAgent(
    { 'message/stream': task('working'), 'tasks/get': task('working') },
    { interfaces },
  );
  await agent.call(await agent.call(await agent.call()));
  expect(agent.methods).toEqual(['message/stream', 'tasks/get', 'tasks/get']);
});

test("a step's progress has the task's status messages, from its polls and its stream", async () => {
  const replies = {
    SendMessage: task('working', 'One'),
    GetTask: task('working', 'Two'),
    SubscribeToTask: [task('working', 'Two'), update('working', 'Three')],
  };
  const agent = await streamingAgent(replies, { relay: false });
  await agent.call(await agent.call());
  await eventually(() => expect(agent.progress).toEqual(['One', 'Two', 'Three']));
});
