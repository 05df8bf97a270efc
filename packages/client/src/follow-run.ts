import type { RunUpdate } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { ApiError, segment, type Transport } from './transport.ts';

const RECONNECT_MS = 500;
/** How long to keep reconnecting. It is long enough for the server to restart. */
const GIVE_UP_MS = 30_000;

export interface FollowOptions {
  readonly signal?: AbortSignal | undefined;
  /** Told once when the server cannot be reached, and once when it can be again. */
  readonly onConnection?: ((state: 'lost' | 'restored') => void) | undefined;
}

/** A run's updates from its start to its end. A broken stream is resumed where it stopped. */
export async function* followRun(
  transport: Transport,
  id: string,
  options: FollowOptions = {},
): AsyncGenerator<RunUpdate> {
  const { signal, onConnection } = options;
  const path = `/runs/${segment(id)}/events`;
  let lastId: string | undefined;
  let brokenSince: number | undefined;
  for (;;) {
    try {
      const headers = { 'last-event-id': lastId };
      const { body } = await transport.send('GET', path, { headers, signal });
      if (brokenSince !== undefined) onConnection?.('restored');
      brokenSince = undefined;
      for await (const event of eventsOf(body)) {
        lastId = event.id ?? lastId;
        const update: RunUpdate = JSON.parse(event.data);
        yield update;
        if (update.type === 'run_status' && ['completed', 'failed', 'cancelled'].includes(update.status)) return;
      }
    } catch (error) {
      if (signal?.aborted || (error instanceof ApiError && error.status < 500 && error.status !== 429)) throw error;
      if (brokenSince === undefined) onConnection?.('lost');
      brokenSince ??= Date.now();
      if (Date.now() - brokenSince > GIVE_UP_MS) {
        throw error instanceof BelayError
          ? error
          : new BelayError('unreachable', 'The stream of events broke.', { cause: error });
      }
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/** Through a reader, because not every browser can iterate over a stream. */
async function* eventsOf(body: Response['body']) {
  const reader = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  if (!reader) return;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
