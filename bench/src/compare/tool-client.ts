import { setMaxListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { CallTool } from './job.ts';

export const TOOL_SERVER = {
  command: process.execPath,
  args: [fileURLToPath(new URL('tool-server.ts', import.meta.url))],
};

/** Starts a tool server, and gives the way that the bare loop and the peers call it: the official client. */
export async function connectTools(): Promise<CallTool> {
  // As in the tool server, writes that wait each add a listener.
  setMaxListeners(0);
  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport(TOOL_SERVER);
  await client.connect(transport);
  return async (name, args) => {
    const { structuredContent: result } = await client.callTool({ name, arguments: args });
    if (typeof result !== 'object' || result === null || !('value' in result))
      throw new Error(`${name} gave no value.`);
    return { ...result, value: Number(result.value) };
  };
}
