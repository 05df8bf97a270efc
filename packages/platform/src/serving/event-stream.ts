import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';

const KEEP_ALIVE_MS = 15_000;

/** Takes the reply over, and sends the head of a stream of server-sent events. */
export function beginEventStream(reply: FastifyReply): ServerResponse {
  const headers = { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' };
  return reply.hijack().raw.writeHead(200, headers);
}

/** Proxies close a connection that stays silent, so a stream that has begun gets a comment now and then. */
export function keepAlive(stream: ServerResponse): void {
  if (stream.destroyed) return;
  const isIdle = () => stream.headersSent && !stream.writableEnded && !stream.writableNeedDrain;
  const timer = setInterval(() => isIdle() && stream.write(':\n\n'), KEEP_ALIVE_MS);
  stream.once('close', () => clearInterval(timer));
}
