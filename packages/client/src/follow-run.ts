import type { RunUpdate } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { ApiError, type Transport } from './transport.ts';

const RECONNECT_MS = 500;
/** A restart of the server takes less than this. */
const GIVE_UP_MS = 30_000;

/** A run's updates from its start to its end. A broken stream is resumed where it stopped. */
export async function* followRun(transport: Transport, id: string, signal?: AbortSignal): AsyncGenerator<RunUpdate> {
  let lastId: string | undefined;
  let brokenSince: number | undefined;
  for (;;) {
    try {
      const headers = { 'last-event-id': lastId };
      const { body } = await transport.send('GET', `/runs/${encodeURIComponent(id)}/events`, { headers, signal });
      brokenSince = undefined;
      for await (const event of body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()) ??
        []) {
        lastId = event.id ?? lastId;
        const update: RunUpdate = JSON.parse(event.data);
        yield update;
        if (update.type === 'run_status' && ['completed', 'failed', 'cancelled'].includes(update.status)) return;
      }
    } catch (error) {
      if (signal?.aborted || (error instanceof ApiError && error.status < 500 && error.status !== 429)) throw error;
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
