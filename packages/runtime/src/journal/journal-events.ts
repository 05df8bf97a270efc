import type { RunEvent } from '@belay/engine';
import type { RunKey } from '../ports/journal-store.ts';
import type { RunStore } from '../ports/run-store.ts';
import { decodeEvents } from './entry-codec.ts';

/** All of a run's events from its start, read a page at a time. */
export async function* journalEvents(store: RunStore, run: RunKey): AsyncGenerator<RunEvent> {
  for (let nextSeq = 0, more = true; more; ) {
    const entries = await store.events(run, nextSeq);
    for (const entry of entries) {
      yield* decodeEvents(entry);
      nextSeq = entry.seq + 1;
    }
    more = entries.length > 0;
  }
}
