import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { ADMIN_KEY, BELAY_BIN, tempDir } from '@belay/testkit';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport as OldSse } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished } from 'vitest';
import { mcp, steps } from './stack.ts';

export const NEWEST = '2026-07-28';

const TRANSPORTS = {
  1: { http: OldHttp, sse: OldSse, stdio: OldStdio },
  2: { http: StreamableHTTPClientTransport, sse: SSEClientTransport, stdio: StdioClientTransport },
};

/**
 * An official client of the 1.x or 2.x package, closed when the test ends. With `form` it can ask its user, who answers
 * as that function does. Over stdio it starts `command`, or else `belay mcp` for the server at `url`.
 */
export async function connectMcp(options) {
  const { url, key = ADMIN_KEY, sdk = 2, over = 'http' } = options;
  const { revision = sdk === 2 && over !== 'sse' ? NEWEST : '2025-11-25' } = options;
  const { form, path = '/mcp', query = '', command, extensions, onToolsChanged } = options;
  const Transport = TRANSPORTS[sdk][over];
  const transport =
    over === 'stdio'
      ? new Transport(
          command ?? {
            command: process.execPath,
            args: [BELAY_BIN, 'mcp', '--dir', await tempDir()],
            env: { BELAY_URL: url, BELAY_API_KEY: key },
          },
        )
      : new Transport(new URL(`${url}${path}${over === 'sse' ? '/sse' : ''}${query}`), {
          requestInit: { headers: { authorization: `Bearer ${key}` } },
        });
  const client = new (sdk === 1 ? OldClient : Client)(
    { name: 'tester', version: '1' },
    {
      capabilities: form ? { elicitation: {} } : {},
      extensions,
      ...(revision === NEWEST && { versionNegotiation: { mode: 'auto' } }),
      ...(onToolsChanged && {
        listChanged: { tools: { debounceMs: 0, onChanged: (_, tools) => onToolsChanged(tools) } },
      }),
    },
  );
  if (form)
    client.setRequestHandler(sdk === 1 ? ElicitRequestSchema : 'elicitation/create', ({ params }, extra) =>
      form(params, extra.signal ?? extra.mcpReq.signal),
    );
  const agreed = revision === NEWEST ? undefined : offer(transport, revision);
  await client.connect(transport);
  onTestFinished(() => client.close());
  expect(agreed?.() ?? client.getNegotiatedProtocolVersion()).toBe(revision);
  // From now on the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();
  const call = async (name, values = {}, more = {}) => {
    const params = { name, arguments: values };
    const result = await (sdk === 1 ? client.callTool(params, undefined, more) : client.callTool(params, more));
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    return { ...result.structuredContent, ...(result.isError && { isError: true }) };
  };
  return { client, tools, call };
}

/** Makes a client ask for an older revision than its own. Returns the function that tells which one the server chose. */
function offer(transport, protocolVersion) {
  const send = transport.send.bind(transport);
  const setVersion = transport.setProtocolVersion?.bind(transport);
  let chosen = 'none';
  transport.send = (message, options) =>
    send(
      message.method === 'initialize' ? { ...message, params: { ...message.params, protocolVersion } } : message,
      options,
    );
  transport.setProtocolVersion = (version) => {
    chosen = version;
    setVersion?.(version);
  };
  return () => chosen;
}

/** A loopback proxy that gives each request to the next server in turn. */
export async function startProxy(urls: string[], headers = {}) {
  let turn = 0;
  const server = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, ...headers }, agent: false };
    const onward = request(urls[turn++ % urls.length] + incoming.url, options, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      response.on('error', () => outgoing.destroy()).pipe(outgoing);
    });
    onward.on('error', () => outgoing.destroy());
    outgoing.on('close', () => onward.destroy());
    incoming.pipe(onward);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}

const order = { order: { type: 'string', description: 'Which order.' } };

/** Asks for an amount, then pays it. The ledger's label is the order. */
export const REFUND = {
  ...steps(
    'refund',
    {
      id: 'ask',
      type: 'halt',
      reason: 'How much?',
      schema: { type: 'object', properties: { amount: { type: 'integer', minimum: 1 } }, required: ['amount'] },
      output: 'answer',
    },
    mcp('pay', 'effect', { label: '$input.order', value: '$answer.amount' }, { output: 'paid' }),
    { id: 'done', type: 'end', result: { paid: '$paid.value' } },
  ),
  description: 'Refunds an order.',
  inputs: order,
};

export const GATED = {
  ...steps('gated', mcp('pay', 'effect', { label: '$input.order' }, { requires_approval: true })),
  inputs: order,
};

/** Runs until the ledger's gate of the order's name is released. */
export const HELD = {
  ...steps('held', mcp('slow', 'read', { label: '$input.order', hold: '$input.order' })),
  inputs: order,
};

export const accept = (content) => ({ action: 'accept', content });
