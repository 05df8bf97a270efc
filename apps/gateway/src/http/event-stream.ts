import { once } from 'node:events';
import { beginEventStream, keepAlive } from '@belay/platform';
import type { NumberedUpdate } from '@belay/runtime';
import type { FastifyReply } from 'fastify';

/** Writes server-sent events no faster than the client reads them. After a fault the client resumes from its last id. */
export async function sendEventStream(
  reply: FastifyReply,
  updates: AsyncIterable<NumberedUpdate>,
  signal: AbortSignal,
): Promise<void> {
  const raw = beginEventStream(reply);
  raw.write('retry: 1000\n\n');
  keepAlive(raw);
  try {
    for await (const { id, update } of updates) {
      const frame = `${id === null ? '' : `id: ${id}\n`}event: ${update.type}\ndata: ${JSON.stringify(update)}\n\n`;
      if (!raw.write(frame)) await once(raw, 'drain', { signal });
    }
    raw.end();
  } catch {
    raw.destroy();
  }
}
