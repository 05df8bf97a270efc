import { hash } from 'node:crypto';
import { keepAlive } from '@belay/platform';
import { BelayError } from '@belay/workflow-model';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { takeReply } from '../calls/questions.ts';
import { announceChanges, type Exchange, onAbort, readBody, readMessages } from './exchange.ts';
import { sharePerRequest } from './share-per-request.ts';

/** When the gateway stops, calls get this long to reply with their case ids before the stream closes. */
const LAST_REPLIES_MS = 500;

/** The stream of HTTP+SSE. Its client posts to the same address, with a `sessionId`. */
export async function openSseStream(exchange: Exchange): Promise<void> {
  const { reply, connection, factory } = exchange;
  const { signal, settings, mailboxes } = connection;
  const server = await factory({ ...connection, mayGreet: true });
  const prefix = URL.parse(settings.publicUrl ?? '')?.pathname.replace(/\/$/, '') ?? '';
  // Deprecated, but clients of 2024-11-05 know no other transport over HTTP.
  const transport = new SSEServerTransport(prefix + reply.request.url, reply.raw);
  const closeMailbox = await mailboxes.openMailbox(addressOf(exchange, transport.sessionId), (text) => {
    transport.handleMessage(JSON.parse(text)).catch(() => undefined);
  });
  await announceChanges(exchange, server);
  const { raw } = reply.hijack();
  raw.setHeader('x-accel-buffering', 'no');
  keepAlive(raw);
  onAbort(signal, () => {
    closeMailbox();
    setTimeout(() => void server.close(), LAST_REPLIES_MS);
  });
  await server.connect(transport);
  sharePerRequest(transport);
}

/** Any replica takes a post, and hands it to the one that has the stream. */
export async function postToSseStream(exchange: Exchange, sessionId: string): Promise<void> {
  const { reply, connection } = exchange;
  const body = readBody(reply);
  const messages = body === undefined ? undefined : readMessages(reply, body);
  if (!messages) return;
  for (const message of messages) {
    if (await takeReply(connection, message)) continue;
    if (await connection.mailboxes.deliver(addressOf(exchange, sessionId), JSON.stringify(message))) continue;
    throw new BelayError(
      'not_found',
      'This key has no open stream with that sessionId. Connect again. Gateways reach each other only through REDIS_URL.',
    );
  }
  void reply.status(202).send();
}

/**
 * The address of the stream's mailbox. Messages posted to it run with the rights of whoever opened the stream, so the
 * address includes that caller's identity, scopes and roles.
 */
function addressOf({ connection, reply }: Exchange, sessionId: string): string {
  const { id, namespace, scopes, roles } = connection.principal;
  const { routeOptions, params } = reply.request;
  return hash('sha256', JSON.stringify(['sse', routeOptions.url, params, id, namespace, scopes, roles, sessionId]));
}
