import { Server } from '@modelcontextprotocol/server';
import { fastify } from 'fastify';
import { expect, onTestFinished, test } from 'vitest';
import { CallTransport, loneToolCall } from './call-transport.ts';

const CALL = { jsonrpc: '2.0', id: 7, method: 'tools/call', params: { name: 'work' } };
const HEADERS = { accept: 'application/json, text/event-stream', 'content-type': 'application/json; charset=utf-8' };

async function serve(tool) {
  const app = fastify({ forceCloseConnections: true });
  app.post('/', async (request, reply) => {
    const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler('tools/call', (_, { mcpReq }) => tool(mcpReq, server));
    const transport = new CallTransport(request.body, reply);
    await server.connect(transport);
    transport.deliver();
  });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => app.close());
  return fetch(url, { method: 'POST', headers: HEADERS, body: JSON.stringify(CALL) });
}

test.each([
  ['a batch', HEADERS, [CALL, CALL]],
  ['another method', HEADERS, [{ ...CALL, method: 'tools/list' }]],
  ['a client that takes no stream', { ...HEADERS, accept: 'application/json' }, [CALL]],
  ['a body of another type', { ...HEADERS, 'content-type': 'text/plain' }, [CALL]],
  ['an unknown revision', { ...HEADERS, 'mcp-protocol-version': '2020-01-01' }, [CALL]],
])("%s is left to the SDK's transport", (_, headers, messages) => {
  expect(loneToolCall(HEADERS, [CALL])).toBe(CALL);
  expect(loneToolCall(headers, messages)).toBeUndefined();
});

test("a call's stream has the messages about that call, then its result, and ends", async () => {
  const progress = { method: 'notifications/progress', params: { progressToken: 1, progress: 1 } };
  const response = await serve(async (request, server) => {
    await server.sendToolListChanged();
    await request.notify(progress);
    return { content: [{ type: 'text', text: 'two\nlines' }] };
  });
  const events = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
  expect(events).toMatchObject([progress, { id: 7, result: { content: [{ text: 'two\nlines' }] } }]);
});

test('a slow call gets its head before its result, and is told when the client leaves', async () => {
  const left = Promise.withResolvers();
  const response = await serve(({ signal }) => {
    signal.addEventListener('abort', () => left.resolve(signal.aborted));
    return new Promise(() => undefined);
  });
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  await response.body.cancel();
  expect(await left.promise).toBe(true);
});
