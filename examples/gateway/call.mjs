// node call.mjs KEY TOOLSET [TOOL [ARGUMENTS]] lists a toolset's tools, or calls one, with the official MCP client.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const [key, toolset, name, values = '{}'] = process.argv.slice(2);
const url = new URL(`http://127.0.0.1:${process.env.BELAY_PORT ?? 7340}/mcp/toolsets/${toolset}`);
const client = new Client({ name: 'example', version: '1' });
await client.connect(
  new StreamableHTTPClientTransport(url, { requestInit: { headers: { authorization: `Bearer ${key}` } } }),
);
const lines = name
  ? (await client.callTool({ name, arguments: JSON.parse(values) })).content.map((block) =>
      block.type === 'text' ? block.text : `[${block.type}]`,
    )
  : (await client.listTools()).tools.map((tool) => tool.name);
process.stdout.write(`${lines.join('\n')}\n`);
await client.close();
