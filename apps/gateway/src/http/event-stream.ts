import { once } from 'node:events';
import type { NumberedUpdate } from '@belay/runtime';
import type { FastifyReply } from 'fastify';

/** Proxies close a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;

/** Writes server-sent events no faster than the client reads them. After a fault the client resumes from its last id. */
export async function sendEventStream(
  reply: FastifyReply,
  updates: AsyncIterable<NumberedUpdate>,
  signal: AbortSignal,
): Promise<void> {
  const { raw } = reply.hijack();
  raw.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' });
  raw.write('retry: 1000\n\n');
  const keepAlive = setInterval(() => raw.writableNeedDrain || raw.write(':\n\n'), KEEP_ALIVE_MS);
  try {
    for await (const { id, update } of updates) {
      const frame = `${id === null ? '' : `id: ${id}\n`}event: ${update.type}\ndata: ${JSON.stringify(update)}\n\n`;
      if (!raw.write(frame)) await once(raw, 'drain', { signal });
    }
    raw.end();
  } catch {
    raw.destroy();
  } finally {
    clearInterval(keepAlive);
  }
}
