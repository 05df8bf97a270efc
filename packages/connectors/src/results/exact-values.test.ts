import { text } from 'node:stream/consumers';
import { numbersForSchema } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { bareServer, http, httpService, open, serve } from '../../test/harness.ts';
import { readInputRequired, resumption } from '../mcp/questions/input-required.ts';
import { parameterHeaders } from '../mcp/tool-call.ts';

const ID = '12345678901234567891';
const WITH_ID = { type: 'object', properties: { id: { type: 'integer', 'x-mcp-header': 'Id' } } };
const CHARSETS = [
  ['; charset=iso-8859-1', { kind: 'result', value: 'café' }],
  ['', { kind: 'interrupted' }],
] as const;

/** An MCP server that answers calls in Latin-1, with this Content-Type. */
async function latin1Server(type: string, status = 200) {
  const bodies: string[] = [];
  const port = await serve(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    bodies.push(await text(request));
    const { id, method } = JSON.parse(bodies.at(-1));
    if (id === undefined) return response.writeHead(202).end();
    const result = {
      initialize: { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'old', version: '1' } },
      'tools/list': { tools: [{ name: 'raw', inputSchema: WITH_ID }] },
      'tools/call': { content: [{ type: 'text', text: 'café' }] },
    }[method];
    const json = JSON.stringify({
      jsonrpc: '2.0',
      id,
      ...(result ? { result } : { error: { code: -32601, message: 'No' } }),
    });
    response.writeHead(method === 'tools/call' ? status : 200, { 'content-type': type });
    return response.end(type.includes('stream') ? `data: ${json}\n\n` : json, 'latin1');
  });
  return { ...open(http(`http://127.0.0.1:${port}`)), bodies };
}

test.each(CHARSETS)('a service that answers in Latin-1 as text/plain%s gives %j', async (charset, outcome) => {
  const port = await serve((_, response) =>
    response.writeHead(200, { 'content-type': `text/plain${charset}` }).end('café', 'latin1'),
  );
  const { send } = open(undefined, { connectors: httpService('Old', { url: `http://127.0.0.1:${port}` }) });
  expect(await send({ kind: 'service', service: 'Old', method: 'read' })).toMatchObject(outcome);
});

test.each(CHARSETS)('an MCP server that answers in Latin-1 and declares "%s" gives %j', async (charset, outcome) => {
  for (const type of ['application/json', 'text/event-stream']) {
    const { call, bodies } = await latin1Server(type + charset);
    expect(await call('raw')).toMatchObject(outcome);
    expect(bodies.filter((body) => body.includes('tools/call'))).toHaveLength(1);
  }
});

test('a refusal whose page cannot be read is still a refusal', async () => {
  expect(await (await latin1Server('application/json', 429)).call('raw')).toMatchObject({ kind: 'not_sent' });
});

test('an answer on standard output that is not UTF-8 is no result', async () => {
  const line = `JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'caf\\xe9' }] } })`;
  const { call } = open(bareServer(`if (method === 'tools/call') process.stdout.write(${line} + '\\n', 'latin1')`));
  expect(await call('raw')).toMatchObject({ message: expect.stringContaining('not valid UTF-8') });
});

test('a long integer reaches an MCP server with bare digits, in the body and in its header', async () => {
  const args = numbersForSchema({ id: ID }, WITH_ID);
  const { call, bodies } = await latin1Server('application/json; charset=latin1');
  await call('raw', { id: ID });
  expect(bodies.at(-1)).toContain(`"arguments":{"id":${ID}}`);
  expect(parameterHeaders(WITH_ID, args)).toEqual({ 'Mcp-Param-Id': ID });
});

test("a long integer is kept in a server's question, and goes back as a number in the answer", async () => {
  const params = `{"message":"Which?","requestedSchema":{"properties":{"id":{"type":"integer","default":${ID}}}}}`;
  const { call } = open(
    bareServer(`
      if (method === 'tools/call') {
        globalThis.called = id;
        console.log('{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":${params}}');
      }
      if (id === 'q') console.log(JSON.stringify({ jsonrpc: '2.0', id: called, result: { structuredContent: { line } } }))`),
  );
  const outcome = await call('raw', {}, { ask: async ({ schema }) => ({ id: schema.properties.id.default }) });
  expect(outcome).toMatchObject({ value: { line: expect.stringContaining(`"content":{"id":${ID}}`) } });
});

test('so does the answer to an input_required result', () => {
  const request = { method: 'elicitation/create', params: { message: 'Which?', requestedSchema: WITH_ID } };
  const { state } = readInputRequired({ inputRequests: { which: request } }, 'The tool', 1000);
  expect(JSON.stringify(resumption({ state, answer: { id: ID } }))).toContain(`"content":{"id":${ID}}`);
});
