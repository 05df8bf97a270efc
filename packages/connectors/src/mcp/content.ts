// Asks a server for what it offers beside tools: resources, prompts and completions.

import { CONTENT_LISTS, type ContentReply, type ContentRequest, isContentList } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json, type JsonObject, weigh, withoutNulls } from '@belay/workflow-model';
import type { Connection } from './connection.ts';
import type { Reply } from './reply.ts';
import type { ServerContext } from './server-context.ts';
import { messageLimit, OVERSIZED, UNUSABLE } from './wire/inbound.ts';

const REQUEST_MS = 30_000;
const MOST_PAGES = 1000;
const METHOD_NOT_FOUND = -32_601;
const INTERNAL_ERROR = -32_603;

export async function requestContent(
  connection: Connection,
  server: ServerContext,
  { method, params }: ContentRequest,
): Promise<ContentReply> {
  if (isContentList(method)) return listAll(connection, server, method);
  // Some servers say nothing at all to a method that they do not know.
  const isOfPrompt = method === 'prompts/get' || (isJsonObject(params.ref) && params.ref.type === 'ref/prompt');
  const needed = isOfPrompt ? 'prompts' : 'resources';
  const isSubscription = method === 'resources/subscribe';
  if (isSubscription && !connection.takesSubscriptions)
    return { status: 'error', code: METHOD_NOT_FOUND, message: `The server "${server.name}" takes no subscriptions.` };
  if (!connection.offers(needed))
    return { status: 'error', code: METHOD_NOT_FOUND, message: `The server "${server.name}" has no ${needed}.` };
  const reply = await (isSubscription && typeof params.uri === 'string'
    ? connection.subscriptions.renew(params.uri)
    : connection.request(method, params, { timeoutMs: REQUEST_MS }));
  if (reply.kind !== 'answer') return failed(server, method, reply);
  // These fields are about this one hop. The server's word that anyone may cache a result does not hold behind a key.
  const { resultType, ttlMs: _ttl, cacheScope: _scope, ...result } = reply.result;
  if (resultType === 'input_required')
    return fault(
      `The server "${server.name}" asks a question before it answers ${method}. Only a tool may do that here.`,
    );
  if (weigh(result) > server.resultBytes) return tooLarge(server, method);
  if (!isJsonObject(result._meta)) return { status: 'answered', result };
  const { 'io.modelcontextprotocol/serverInfo': _info, ..._meta } = result._meta;
  return { status: 'answered', result: { ...result, _meta } };
}

/** Reads every page. As with tools, one badly described entry does not hide the others. */
async function listAll(
  connection: Connection,
  server: ServerContext,
  method: keyof typeof CONTENT_LISTS,
): Promise<ContentReply> {
  const { field, key, list } = CONTENT_LISTS[method];
  const entries = new Map<Json | undefined, JsonObject>();
  const whole = (): ContentReply => ({ status: 'answered', result: { [field]: [...entries.values()] } });
  if (!connection.offers(list)) return whole();
  const cursors = new Set<string>();
  let params: JsonObject = {};
  let bytes = 0;
  while (cursors.size < MOST_PAGES) {
    const reply = await connection.request(method, params, { timeoutMs: REQUEST_MS });
    // Some servers mean "no more" by an empty cursor, and refuse it.
    if (reply.kind === 'rpc_error' && (reply.code === METHOD_NOT_FOUND || params.cursor === '')) return whole();
    if (reply.kind !== 'answer') return failed(server, method, reply);
    const { [field]: page = [], nextCursor } = reply.result;
    bytes += weigh(page);
    if (bytes > messageLimit(server.resultBytes)) return tooLarge(server, method);
    for (const entry of isJsonList(page) ? page : []) {
      if (!isJsonObject(entry) || typeof entry[key] !== 'string' || entries.has(entry[key])) continue;
      entries.set(entry[key], {
        ...withoutNulls(entry),
        name: typeof entry.name === 'string' ? entry.name : entry[key],
      });
    }
    if (typeof nextCursor !== 'string' || cursors.has(nextCursor)) return whole();
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
  return fault(`The server "${server.name}" answers ${method} in more than ${MOST_PAGES} pages. Check its pagination.`);
}

function failed(server: ServerContext, method: string, reply: Exclude<Reply, { kind: 'answer' }>): ContentReply {
  if (reply.kind !== 'rpc_error') return { status: 'down', message: reply.message };
  const { code, message, data } = reply;
  if (code === OVERSIZED || weigh([message, data ?? null]) > server.resultBytes) return tooLarge(server, method);
  if (code === UNUSABLE)
    return fault(`The answer of the server "${server.name}" to ${method} cannot be used: ${message}.`);
  return { status: 'error', code: typeof code === 'number' ? code : INTERNAL_ERROR, message, data };
}

function tooLarge({ name, resultBytes }: ServerContext, method: string): ContentReply {
  return fault(`The answer of the server "${name}" to ${method} is past ${resultBytes} bytes (limits.result_size).`);
}

function fault(message: string): ContentReply {
  return { status: 'error', code: INTERNAL_ERROR, message };
}
