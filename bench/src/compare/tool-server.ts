// The MCP server that every system calls, on standard input and output.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { PADDING_BYTES } from './job.ts';

/** Random, so that no store gains by compressing it. */
const PADDING = randomBytes(PADDING_BYTES * 0.75).toString('base64');

const TOOLS: Record<string, (args: Record<string, unknown>) => Promise<object> | object> = {
  next: ({ value }) => ({ value: Number(value) + 1 }),
  slow_next: ({ value }) => sleep((Number(value) * 37) % 101, { value: Number(value) + 1 }),
  long_next: ({ value }) => sleep(500, { value: Number(value) + 1 }),
  large_next: ({ value }) => ({ value: Number(value) + 1, padding: PADDING }),
  sum: ({ values }) => ({ value: [values].flat().reduce<number>((sum, value) => sum + Number(value), 0) }),
};

const server = new Server({ name: 'bench', version: '1' }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' as const } })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => ({
  content: [],
  structuredContent: await TOOLS[params.name]?.(params.arguments ?? {}),
}));
// The SDK adds a listener for each write that has to wait, and a fan-out has many.
process.stdout.setMaxListeners(0);
process.stdin.on('end', () => process.exit(0));
await server.connect(new StdioServerTransport());
