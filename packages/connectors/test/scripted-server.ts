import { text } from 'node:stream/consumers';
import type { ServerTransport } from '@belay/runtime';
import { serve } from './harness.ts';

export const TOOLS = { tools: [{ name: 'work', inputSchema: { type: 'object' } }] };
export const DONE = { content: [{ type: 'text', text: 'done' }] };

/**
 * An MCP server on HTTP without an SDK. A script gives a method's result, or calls `send` with whole messages, or
 * `fail` with an HTTP status and an error. `rewrite` sees every message on its way out.
 */
export async function scriptedServer(scripts, { over = 'json', modern = false, rewrite = (message) => message } = {}) {
  const heard = [];
  const answers = new Map();
  const capabilities = { tools: { listChanged: false }, logging: {}, experimental: {} };
  const serverInfo = { name: 'scripted', version: '1', title: 'Scripted', icons: [{ src: 'a.png', sizes: ['1x1'] }] };
  const all = {
    ...(modern
      ? {
          'server/discover': () => ({
            resultType: 'complete',
            supportedVersions: ['2026-07-28'],
            capabilities,
            instructions: '',
          }),
        }
      : { initialize: () => ({ protocolVersion: '2025-11-25', capabilities, serverInfo, instructions: '' }) }),
    'tools/list': () => TOOLS,
    'tools/call': () => DONE,
    ...scripts,
  };
  const EVENTS = { 'content-type': 'text/event-stream' };
  let shared;
  const port = await serve(async (request, response) => {
    if (request.method !== 'POST') {
      if (over !== 'sse') return response.writeHead(405).end();
      shared = response.writeHead(200, EVENTS);
      return shared.write('event: endpoint\ndata: /messages\n\n');
    }
    const { id, method, params, result } = JSON.parse(await text(request));
    if (method === undefined) answers.get(id)?.(result);
    if (id === undefined || method === undefined) return response.writeHead(202).end();
    heard.push({ method, params });
    if (over === 'sse') response.writeHead(202).end();
    const send = (message) => {
      const body = JSON.stringify(rewrite({ jsonrpc: '2.0', ...message }));
      if (over === 'json') return void response.writeHead(200, { 'content-type': 'application/json' }).end(body);
      if (!response.headersSent) response.writeHead(200, EVENTS);
      (shared ?? response).write(`event: message\ndata: ${body}\n\n`);
      if (!message.method) response.end();
    };
    const fail = (status, error?) =>
      void response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, error }));
    const ask = (question) =>
      new Promise((resolve) => {
        answers.set('question', resolve);
        send({ id: 'question', method: 'elicitation/create', params: question });
      });
    if (!all[method]) return send({ id, error: { code: -32_601, message: 'Method not found' } });
    const answer = await all[method](params, { id, send, fail, ask, response });
    return answer && send({ id, result: answer });
  });
  const transport: ServerTransport = {
    kind: over === 'sse' ? 'sse' : 'http',
    url: `http://127.0.0.1:${port}/`,
    headers: {},
  };
  return { transport, heard, count: (method) => heard.filter((request) => request.method === method).length };
}
