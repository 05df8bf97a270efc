import { once } from 'node:events';
import { beginEventStream, keepAlive } from '@belay/platform';
import { type NumberedUpdate, requestMemory } from '@belay/runtime';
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
    for await (const numbered of updates) {
      if (raw.write(frameOf(numbered))) continue;
      requestMemory.getStore()?.shrink();
      await once(raw, 'drain', { signal });
    }
    raw.end();
  } catch {
    raw.destroy();
  }
}

/** A socket that is given text keeps both that and its bytes until the client has taken them. */
function frameOf({ id, update }: NumberedUpdate): Buffer {
  return Buffer.from(`${id === null ? '' : `id: ${id}\n`}event: ${update.type}\ndata: ${JSON.stringify(update)}\n\n`);
}
