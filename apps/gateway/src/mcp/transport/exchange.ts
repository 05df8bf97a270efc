import { parseJsonBody } from '@belay/platform';
import { BelayError, DEEPEST_VALUE, isJsonObject, type Json, withoutNulls } from '@belay/workflow-model';
import {
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type Server,
} from '@modelcontextprotocol/server';
import type { FastifyReply } from 'fastify';
import type { Connection, ServerFactory } from './connection.ts';
import type { ListWatcher } from './list-changes.ts';

/** Room for the deepest value and the message around it. The SDK overflows the stack on far deeper ones. */
const DEEPEST_MESSAGE = 2 * DEEPEST_VALUE;

/** One authenticated HTTP request to an MCP endpoint. */
export interface Exchange {
  readonly reply: FastifyReply;
  readonly connection: Connection;
  readonly factory: ServerFactory;
  readonly changes: ListWatcher;
}

/** The body of a POST. If it cannot be read, the request has been answered and the result is undefined. */
export function readBody(reply: FastifyReply): unknown {
  try {
    const body = parseJsonBody(reply.request.body);
    if (!nestsDeeperThan(DEEPEST_MESSAGE, body)) return Array.isArray(body) ? body.map(tidyParams) : tidyParams(body);
    return refuse(reply, INVALID_REQUEST, `The request nests more than ${DEEPEST_MESSAGE} levels deep.`);
  } catch (error) {
    if (!(error instanceof BelayError)) throw error;
    return refuse(reply, PARSE_ERROR, error.message);
  }
}

function nestsDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeperThan(levels - 1, item));
}

/** Some clients write null for `params`, or for one of them such as `cursor`, where MCP wants it left out. */
function tidyParams(message: Json): Json {
  if (!isJsonObject(message)) return message;
  const { params = null, ...rest } = message;
  if (params === null) return rest;
  if (!isJsonObject(params)) return message;
  return { ...rest, params: withoutNulls(params) };
}

/**
 * Parses one JSON-RPC message, or a batch as 2025-03-26 allows. For anything else it replies with an error and gives
 * undefined.
 */
export function readMessages(reply: FastifyReply, body: unknown): JSONRPCMessage[] | undefined {
  try {
    const messages = (Array.isArray(body) ? body : [body]).map((message) => parseJSONRPCMessage(message));
    if (messages.length > 0) return messages;
  } catch {
    // The parser's own error is not shown: it only lists every kind of message that the body failed to match.
  }
  return refuse(reply, INVALID_REQUEST, "The request's body is not a JSON-RPC 2.0 message.");
}

function refuse(reply: FastifyReply, code: number, message: string): undefined {
  void reply.status(400).send({ jsonrpc: '2.0', id: null, error: { code, message } });
}

/** For a stream that belongs to one server: sends `list_changed` for each list that the server says may change. */
export function announceChanges({ changes, connection }: Exchange, server: Server): Promise<void> {
  const capabilities = server.getCapabilities();
  const lists = (['tools', 'prompts', 'resources'] as const).filter((list) => capabilities[list]?.listChanged);
  const send = (notification: Parameters<Server['notification']>[0]) =>
    void server.notification(notification).catch(() => undefined);
  const changed = (only?: string) => {
    for (const list of lists) if ((only ?? list) === list) send({ method: `notifications/${list}/list_changed` });
  };
  return changes.watch(connection.principal, connection.signal, changed, { sessionId: connection.sessionId, send });
}

export function onAbort(signal: AbortSignal, close: () => unknown): void {
  if (signal.aborted) close();
  else signal.addEventListener('abort', () => void close(), { once: true });
}
