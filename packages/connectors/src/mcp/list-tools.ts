import type { ToolDescription } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';
import type { Connection } from './connection.ts';

const PAGE_MS = 30_000;
const MOST_PAGES = 1000;
const METHOD_NOT_FOUND = -32_601;

export interface ToolList {
  readonly tools: readonly ToolDescription[];
  /** How long the list may be cached. Servers before revision 2026-07-28 give no time, and only announce changes. */
  readonly ttlMs: number;
}

/** Lenient on purpose: one badly described tool should not hide the server's others. Throws a `FailureError`. */
export async function listTools(connection: Connection, server: string): Promise<ToolList> {
  const tools: ToolDescription[] = [];
  const cursors = new Set<string>();
  let params: JsonObject = {};
  let ttlMs = Number.POSITIVE_INFINITY;
  while (cursors.size < MOST_PAGES) {
    const reply = await connection.request('tools/list', params, { timeoutMs: PAGE_MS });
    if (reply.kind === 'rpc_error') {
      if (reply.code === METHOD_NOT_FOUND) return { tools, ttlMs };
      const message = `The server "${server}" could not list its tools: ${reply.message}`;
      throw new FailureError({ kind: 'not_sent', message });
    }
    if (reply.kind !== 'answer') throw new FailureError(reply);
    const { tools: page, nextCursor } = reply.result;
    if (typeof reply.result.ttlMs === 'number') ttlMs = Math.min(ttlMs, reply.result.ttlMs);
    for (const tool of isJsonList(page) ? page.flatMap(describe) : []) tools.push(tool);
    if (typeof nextCursor !== 'string' || nextCursor === '' || cursors.has(nextCursor)) return { tools, ttlMs };
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
  const message = `The server "${server}" lists its tools in more than ${MOST_PAGES} pages. Check its pagination.`;
  throw new FailureError({ kind: 'refused', code: 'limit_exceeded', message });
}

function describe(tool: Json): ToolDescription[] {
  if (!isJsonObject(tool) || typeof tool.name !== 'string') return [];
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  return [
    {
      name,
      ...(typeof title === 'string' && { title }),
      ...(typeof description === 'string' && { description }),
      inputSchema: isJsonObject(inputSchema) ? inputSchema : { type: 'object' },
      ...(isJsonObject(outputSchema) && { outputSchema }),
      ...(isJsonObject(annotations) && { annotations }),
    },
  ];
}
