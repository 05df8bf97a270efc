import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ElicitResultSchema,
  InitializeRequestSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { ServerOptions } from './options.ts';
import type { Tools } from './tools.ts';

const PAGE = 8;
/** The SDK would give a person one minute. */
const ANSWER_MS = 3_600_000;

/** A 1.x server that insists on one revision, and lists its tools in pages. */
export function olderServer(tools: Tools, { revision }: ServerOptions): Server {
  const serverInfo = { name: 'ledger', version: '1.0.0' };
  const capabilities = { tools: { listChanged: true } };
  const server = new Server(serverInfo, { capabilities });
  const announceTools = () => server.sendToolListChanged();
  server.setRequestHandler(InitializeRequestSchema, () => ({ protocolVersion: revision, capabilities, serverInfo }));
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    const end = Number(params?.cursor ?? 0) + PAGE;
    return { tools: tools.list.slice(end - PAGE, end), nextCursor: end < tools.list.length ? String(end) : undefined };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification, sendRequest }) => {
    const result = await tools.call(params, {
      signal,
      notify: sendNotification,
      announceTools,
      async ask(question) {
        const request = { method: 'elicitation/create', params: question } as const;
        return (await sendRequest(request, ElicitResultSchema, { signal, timeout: ANSWER_MS })).content ?? null;
      },
    });
    // Structured results arrived in 2025-06-18.
    return revision !== undefined && revision < '2025-06-18' ? { ...result, structuredContent: undefined } : result;
  });
  return server;
}
