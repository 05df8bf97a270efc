import { hasEnded } from '@belay/engine';
import { BelayError } from '@belay/workflow-model';
import { decodeRecords } from '../journal/entry-codec.ts';
import type { RunKey } from '../ports/journal-store.ts';
import type { RunStore } from '../ports/run-store.ts';
import { requestMemory } from '../request-memory.ts';
import { HintBuffer } from './hint-buffer.ts';
import { type RunUpdate, viewRecord } from './run-update.ts';
import { POLL_MS, type RunWatcher } from './run-watcher.ts';

export interface NumberedUpdate {
  /** Where to resume. Progress and tokens are not recorded, and have none. */
  readonly id: string | null;
  readonly update: RunUpdate;
}

export interface Cursor {
  readonly seq: number;
  readonly index: number;
}

export interface FollowOptions {
  /** False gives null for steps' inputs and outputs, so that a listener that waits keeps none of them in memory. */
  readonly payloads?: boolean;
}

export function parseCursor(id: string | undefined): Cursor {
  if (id === undefined || id === '') return { seq: 0, index: 0 };
  const [, seq, index] = /^(\d{1,9})\.(\d{1,9})$/.exec(id) ?? [];
  if (seq === undefined)
    throw new BelayError('bad_request', 'Last-Event-ID must be the id of an event of this run, such as 3.1.');
  return { seq: Number(seq), index: Number(index) };
}

/**
 * Yields the run's history after the cursor, then live updates until the run ends. It reads from the database only as
 * fast as the consumer takes updates.
 */
export async function* followRun(
  store: RunStore,
  watcher: RunWatcher,
  run: RunKey,
  after: Cursor,
  signal: AbortSignal,
  { payloads = true }: FollowOptions = {},
): AsyncGenerator<NumberedUpdate> {
  const hints = new HintBuffer();
  let committed = true;
  using watch = watcher.watch(run.runId, signal, (event) => {
    if (event.type === 'committed') committed = true;
    else if (event.type !== 'signalled') hints.add(event);
    return event.type !== 'signalled';
  });
  const missed = watcher.recentText.of(run.runId);
  let nextSeq = after.seq;
  let lookedAt = 0;
  /** Gives true at the run's end. It is a function of its own, so that no variable keeps the page during a wait. */
  async function* readPage(): AsyncGenerator<NumberedUpdate, boolean> {
    const { entries, ended } = await store.history(run, nextSeq);
    for (const { seq, records } of entries) {
      for (const [index, record] of decodeRecords(records).entries()) {
        for (const update of hints.takeBefore(record)) yield { id: null, update };
        if (seq > after.seq || index > after.index) {
          const update = viewRecord(run.runId, record);
          yield { id: `${seq}.${index}`, update: payloads ? update : withoutPayload(update) };
          // The step may have streamed text before this listener connected, so send that too.
          const earlier = record.type === 'step_started' && missed.get(record.path);
          if (earlier) hints.addEarlier(earlier);
        }
        if (record.type === 'run_status' && hasEnded(record.status)) return true;
      }
      nextSeq = seq + 1;
    }
    committed ||= entries.length > 0;
    return entries.length === 0 && ended;
  }
  while (!signal.aborted) {
    if (committed || performance.now() - lookedAt >= POLL_MS) {
      [committed, lookedAt] = [false, performance.now()];
      if (yield* readPage()) return;
      requestMemory.getStore()?.release();
    }
    // Hold progress and tokens back until the history is read, so that a step's text does not arrive before its start.
    if (committed && !hints.isOverdue) continue;
    for (const update of hints.takeAll()) yield { id: null, update };
    if (!committed) await watch.changed(POLL_MS - (performance.now() - lookedAt));
  }
}

function withoutPayload(update: RunUpdate): RunUpdate {
  if (update.type === 'step_ended') return { ...update, output: null };
  return update.type === 'step_started' || update.type === 'step_edited' ? { ...update, input: null } : update;
}
