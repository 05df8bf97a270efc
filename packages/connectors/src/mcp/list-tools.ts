import type { ToolDescription } from '@belay/runtime';
import { isJsonList, isJsonObject, type JsonObject, withoutNulls } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';
import type { Connection } from './connection.ts';
import { invalidAnswer } from './reply.ts';
import type { ServerContext } from './server-context.ts';
import { UNUSABLE } from './wire/inbound.ts';

const PAGE_MS = 30_000;
const MOST_PAGES = 1000;
const METHOD_NOT_FOUND = -32_601;
/** The fields of a tool's schema that MCP itself defines. Go writes null for an empty one. */
const SCHEMA_FIELDS = ['$schema', 'type', 'properties', 'required'];

export interface ToolList {
  readonly tools: readonly ToolDescription[];
  /** The names of the tools that can only be called as tasks. */
  readonly taskTools: ReadonlySet<string>;
  /** How long the list may be cached. Servers before revision 2026-07-28 give no time, and only announce changes. */
  readonly ttlMs: number;
}

/** Lenient on purpose: one badly described tool should not hide the server's others. Throws a `FailureError`. */
export async function listTools(connection: Connection, server: ServerContext): Promise<ToolList> {
  const tools = new Map<string, ToolDescription>();
  const taskTools = new Set<string>();
  const cursors = new Set<string>();
  let params: JsonObject = {};
  let ttlMs = Number.POSITIVE_INFINITY;
  const list = () => ({ tools: [...tools.values()], taskTools, ttlMs });
  const unusable = (why: string) => new FailureError(invalidAnswer(server, 'tools/list', why));
  while (cursors.size < MOST_PAGES) {
    const reply = await connection.request('tools/list', params, { timeoutMs: PAGE_MS });
    // An empty cursor is a cursor, but some servers mean "no more" by it. Asked for that page, they refuse, or start
    // again with tools and cursors that have been seen.
    if (params.cursor === '' && (reply.kind === 'rpc_error' || reply.kind === 'error')) return list();
    if (reply.kind === 'rpc_error') {
      if (reply.code === METHOD_NOT_FOUND) return list();
      if (reply.code === UNUSABLE) throw unusable(reply.message);
      const message = `The server "${server.name}" could not list its tools: ${reply.message}`;
      throw new FailureError({ kind: 'not_sent', message });
    }
    if (reply.kind !== 'answer') throw new FailureError(reply);
    const { tools: page = [], nextCursor } = reply.result;
    if (!isJsonList(page)) throw unusable('"tools" is not a list');
    if (typeof reply.result.ttlMs === 'number') ttlMs = Math.min(ttlMs, reply.result.ttlMs);
    for (const tool of page) {
      if (!isJsonObject(tool) || typeof tool.name !== 'string' || tools.has(tool.name)) continue;
      tools.set(tool.name, describe(tool.name, tool));
      if (isJsonObject(tool.execution) && tool.execution.taskSupport === 'required') taskTools.add(tool.name);
    }
    if (typeof nextCursor !== 'string' || cursors.has(nextCursor)) return list();
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
  const message = `The server "${server.name}" lists its tools in more than ${MOST_PAGES} pages. Check its pagination.`;
  throw new FailureError({ kind: 'refused', code: 'limit_exceeded', message });
}

function describe(name: string, tool: JsonObject): ToolDescription {
  const { title, description, inputSchema, outputSchema, annotations, icons, _meta } = tool;
  const schemaOf = (schema: JsonObject) => withoutNulls(schema, (key) => SCHEMA_FIELDS.includes(key));
  return {
    name,
    ...(typeof title === 'string' && { title }),
    ...(typeof description === 'string' && { description }),
    inputSchema: isJsonObject(inputSchema) ? schemaOf(inputSchema) : { type: 'object' },
    ...(isJsonObject(outputSchema) && { outputSchema: schemaOf(outputSchema) }),
    ...(isJsonObject(annotations) && { annotations: withoutNulls(annotations) }),
    ...(isJsonList(icons) && { icons: icons.filter(isJsonObject).map((icon) => withoutNulls(icon)) }),
    ...(isJsonObject(_meta) && { _meta }),
  };
}
