// A gateway that records nothing: the official SDK's server, stateless over Streamable HTTP, in front of its client.

import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { TOOL_SERVER } from './tool-client.ts';

const client = new Client({ name: 'proxy', version: '1' });
await client.connect(new StdioClientTransport(TOOL_SERVER));
// By default each server makes a validator of its own, which would be most of the proxy's work.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const server = new Server({ name: 'proxy', version: '1' }, { capabilities: { tools: {} }, jsonSchemaValidator });
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    client.callTool({ ...params, name: params.name.replace('tools__', '') }),
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.once('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, await json(request));
}

const http = createServer((request, response) => void serve(request, response));
http.listen(0, '127.0.0.1', () => {
  const address = http.address();
  process.send?.(typeof address === 'object' ? Number(address?.port) : 0);
});
process.once('disconnect', () => process.exit(0));
