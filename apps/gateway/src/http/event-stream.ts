import { once } from 'node:events';
import { beginEventStream, keepAlive } from '@belay/platform';
import { type NumberedUpdate, requestMemory } from '@belay/runtime';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

/** OpenAPI 3.0 cannot describe a stream. Tools read the schema of a `text/event-stream` as that of each event. */
export const serverSentEvent = z
  .object({ event: z.string().optional(), id: z.string().optional(), data: z.string() })
  .meta({ id: 'ServerSentEvent', description: 'One event of the stream.' });

/** Writes server-sent events no faster than the client reads them. After a fault the client resumes from its last id. */
export async function sendEventStream(
  reply: FastifyReply,
  updates: AsyncGenerator<NumberedUpdate>,
  signal: AbortSignal,
): Promise<void> {
  const raw = beginEventStream(reply);
  raw.write('retry: 1000\n\n');
  keepAlive(raw);
  // This is no `for await`, whose variable would keep the last update in memory until the next one comes.
  const sendNext = async () => {
    const next = await updates.next();
    if (next.done) return false;
    if (raw.write(frameOf(next.value))) return true;
    requestMemory.getStore()?.shrink();
    await once(raw, 'drain', { signal });
    return true;
  };
  try {
    while (await sendNext());
    raw.end();
  } catch {
    raw.destroy();
    await updates.return(undefined);
  }
}

/** A socket that is given text keeps both that and its bytes until the client has taken them. */
function frameOf({ id, update }: NumberedUpdate): Buffer {
  return Buffer.from(`${id === null ? '' : `id: ${id}\n`}event: ${update.type}\ndata: ${JSON.stringify(update)}\n\n`);
}
