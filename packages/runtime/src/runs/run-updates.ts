import { type Failure, hasEnded, type ItemEnd, type ItemKind, type RunRecord, type RunStatus } from '@belay/engine';
import { BelayError, type Json } from '@belay/workflow-model';
import { decodeRecords } from '../journal/entry-codec.ts';
import type { CallProgress } from '../ports/connector.ts';
import type { RunKey } from '../ports/journal-store.ts';
import type { RunStore } from '../ports/run-store.ts';
import { workItemId } from '../work-items/item-request.ts';
import type { RunWatcher } from './run-watcher.ts';

/** A listener that falls behind loses the oldest progress notices, so it costs a bounded amount of memory. */
const MOST_BUFFERED_HINTS = 100;

type StepUpdate =
  | { type: 'step_started' | 'step_edited'; input: Json }
  | { type: 'step_retrying'; attempt: number; reason: string; delay_ms: number }
  | { type: 'step_ended'; status: 'completed' | 'failed' | 'cancelled'; output: Json; error: Failure | null }
  | { type: 'work_item_opened'; work_item_id: string; kind: ItemKind; prompt: string }
  | { type: 'work_item_closed'; work_item_id: string; status: ItemEnd; by: string | null }
  | ({ type: 'progress' } & CallProgress);

export type RunUpdate = { timestamp: string } & (
  | { type: 'run_status'; status: RunStatus }
  | ({ step: string; path: string } & StepUpdate)
);

export interface NumberedUpdate {
  /** Where to resume. Progress is not recorded, and has none. */
  readonly id: string | null;
  readonly update: RunUpdate;
}

export interface Cursor {
  readonly seq: number;
  readonly index: number;
}

export function parseCursor(id: string | undefined): Cursor {
  if (id === undefined || id === '') return { seq: 0, index: 0 };
  const [, seq, index] = /^(\d{1,9})\.(\d{1,9})$/.exec(id) ?? [];
  if (seq === undefined)
    throw new BelayError('bad_request', 'Last-Event-ID must be the id of an event of this run, such as 3.1.');
  return { seq: Number(seq), index: Number(index) };
}

/** What has been committed of the run so far. */
export async function* runHistory(store: RunStore, run: RunKey): AsyncGenerator<RunUpdate> {
  for (let nextSeq = 0, more = true; more; ) {
    const { entries } = await store.history(run, nextSeq);
    for (const { seq, records } of entries) {
      for (const record of decodeRecords(records)) yield viewRecord(run.runId, record);
      nextSeq = seq + 1;
    }
    more = entries.length > 0;
  }
}

/** The run's history after the cursor, and then its life until it ends. It reads only as fast as it is read. */
export async function* followRun(
  store: RunStore,
  watcher: RunWatcher,
  run: RunKey,
  after: Cursor,
  signal: AbortSignal,
): AsyncGenerator<NumberedUpdate> {
  const hints: RunUpdate[] = [];
  let onlyProgress = false;
  let committed = false;
  using watch = watcher.watch(run.runId, signal, (event) => {
    if (event.type === 'committed') committed = true;
    if (event.type !== 'progress') return event.type === 'committed';
    const { runId: _, id: step, ...progress } = event;
    if (hints.push({ timestamp: new Date().toISOString(), step, ...progress }) > MOST_BUFFERED_HINTS) hints.shift();
    return true;
  });
  let nextSeq = after.seq;
  let lookedAt = 0;
  while (!signal.aborted) {
    for (const update of hints.splice(0)) yield { id: null, update };
    if (!onlyProgress) {
      [committed, lookedAt] = [false, performance.now()];
      const { entries, ended } = await store.history(run, nextSeq);
      for (const { seq, records } of entries) {
        for (const [index, record] of decodeRecords(records).entries()) {
          if (seq > after.seq || index > after.index)
            yield { id: `${seq}.${index}`, update: viewRecord(run.runId, record) };
          if (record.type === 'run_status' && hasEnded(record.status)) return;
        }
        nextSeq = seq + 1;
      }
      if (entries.length === 0 && ended) return;
      if (entries.length > 0) continue;
    }
    await watch.changed();
    onlyProgress = !committed && hints.length > 0 && performance.now() - lookedAt < 1000;
  }
}

function viewRecord(runId: string, record: RunRecord): RunUpdate {
  const timestamp = new Date(record.at).toISOString();
  if (record.type === 'run_status') return { type: record.type, timestamp, status: record.status };
  const place = { timestamp, step: record.id, path: record.path };
  switch (record.type) {
    case 'step_started':
    case 'step_edited':
      return { type: record.type, ...place, input: record.input };
    case 'step_retrying':
      return { type: record.type, ...place, attempt: record.attempt, reason: record.reason, delay_ms: record.delayMs };
    case 'step_ended':
      return { type: record.type, ...place, status: record.status, output: record.output, error: record.error };
    case 'item_opened': {
      const { kind, prompt } = record;
      return { type: 'work_item_opened', ...place, work_item_id: workItemId(runId, record.item), kind, prompt };
    }
    case 'item_closed': {
      const { status, by } = record;
      return { type: 'work_item_closed', ...place, work_item_id: workItemId(runId, record.item), status, by };
    }
  }
}
