import { randomUUID } from 'node:crypto';
import { spanFailureOf } from '@belay/platform';
import { SERVER_LISTS } from '@belay/runtime';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import { classifyInboundRequest, createMcpHandler, isInitializeRequest } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { canShowForms, takeReply } from '../calls/questions.ts';
import { CallTransport, loneToolCall } from './call-transport.ts';
import { announceChanges, type Exchange, onAbort, readBody, readMessages } from './exchange.ts';
import { reportFailures } from './report-failures.ts';
import { sharePerRequest } from './share-per-request.ts';

/**
 * The suffix of an older client's session id if it can show forms. Nothing else is remembered of a session, so any
 * replica can serve it. The id grants no rights.
 */
const WITH_FORMS = '.forms';

const subscribing = z.object({
  params: z.object({ notifications: z.object({ resourceSubscriptions: z.array(z.string()) }) }),
});

export async function serveStreamableHttp(exchange: Exchange): Promise<void> {
  const { reply } = exchange;
  const { method, headers } = reply.request;
  if (method === 'GET') return serveOlder(exchange, undefined);
  // The server keeps no session for DELETE to end. The protocol asks for a 405 in that case.
  if (method !== 'POST') return void reply.status(405).header('allow', 'GET, POST').send();
  const body = readBody(reply);
  if (body === undefined) return;
  const protocolVersionHeader = headers['mcp-protocol-version']?.toString();
  const { kind } = classifyInboundRequest({ httpMethod: method, protocolVersionHeader, body });
  const report = spanFailureOf(reply.request);
  const watched: Exchange = report
    ? { ...exchange, factory: async (connection) => reportFailures(await exchange.factory(connection), report) }
    : exchange;
  return kind === 'legacy' ? serveOlder(watched, body) : serveStateless(watched, body);
}

/** Serves a client of MCP 2026-07-28. */
async function serveStateless({ reply, connection, factory, changes }: Exchange, body: unknown): Promise<void> {
  const method = typeof body === 'object' && body !== null && 'method' in body ? body.method : undefined;
  const server = await factory({ ...connection, mayGreet: method === 'server/discover' });
  const handler = createMcpHandler(() => server, { legacy: 'reject' });
  if (method === 'subscriptions/listen') {
    const changed = (only?: (typeof SERVER_LISTS)[number]) => {
      for (const list of only ? [only] : SERVER_LISTS) handler.notify[`${list}Changed`]();
    };
    await changes.watch(connection.principal, connection.signal, changed, {
      uris: subscribing.safeParse(body).data?.params.notifications.resourceSubscriptions ?? [],
      send(notice) {
        if (notice.method === 'notifications/resources/updated') handler.notify.resourceUpdated(notice.params.uri);
      },
    });
    onAbort(connection.signal, () => handler.close());
  }
  await toNodeHandler(handler)(reply.request.raw, reply.hijack().raw, body);
}

/** Serves a client of MCP 2025-11-25 or earlier. */
async function serveOlder(exchange: Exchange, body: unknown): Promise<void> {
  const { reply, connection, factory } = exchange;
  const { method, headers, raw } = reply.request;
  const messages = method === 'POST' ? readMessages(reply, body) : [];
  if (!messages) return;
  await Promise.all(messages.map((message) => takeReply(connection, message)));
  const sessionId = headers['mcp-session-id']?.toString();
  const declaredForms = sessionId?.endsWith(WITH_FORMS) === true;
  const toolCall = loneToolCall(headers, messages);
  const greeting = toolCall ? undefined : messages.find((message) => isInitializeRequest(message));
  const server = await factory({ ...connection, declaredForms, sessionId, mayGreet: greeting !== undefined });
  if (toolCall) {
    const transport = new CallTransport(toolCall, reply);
    await server.connect(transport);
    return transport.deliver();
  }
  const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  if (messages.length > 1) sharePerRequest(transport);
  if (method === 'GET') {
    await announceChanges({ ...exchange, connection: { ...connection, sessionId } }, server);
    onAbort(connection.signal, () => server.close());
  }
  const response = reply.hijack().raw;
  response.once('close', () => void server.close());
  if (greeting)
    response.setHeader('mcp-session-id', randomUUID() + (canShowForms(greeting.params.capabilities) ? WITH_FORMS : ''));
  await transport.handleRequest(raw, response, body);
}
