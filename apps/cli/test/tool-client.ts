import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport as OldSse } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished } from 'vitest';

const TRANSPORTS = {
  1: { http: OldHttp, sse: OldSse },
  2: { http: StreamableHTTPClientTransport, sse: SSEClientTransport },
};

/** An official 1.x or 2.x client of the endpoint at `path`, closed when the test ends. `form` answers its questions. */
export async function connectMcp(options) {
  const { url, key, path = '/mcp', query = '', sdk = 2, over = 'http', form } = options;
  const address = new URL(`${url}${path}${over === 'sse' ? '/sse' : ''}${query}`);
  const client = new (sdk === 1 ? OldClient : Client)(
    { name: 'tester', version: '1' },
    {
      capabilities: form ? { elicitation: {} } : {},
      ...(sdk === 2 && over === 'http' && { versionNegotiation: { mode: 'auto' } }),
    },
  );
  if (form) client.setRequestHandler(sdk === 1 ? ElicitRequestSchema : 'elicitation/create', form);
  await client.connect(
    new TRANSPORTS[sdk][over](address, { requestInit: { headers: { authorization: `Bearer ${key}` } } }),
  );
  onTestFinished(() => client.close());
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
