import type { RunEvent, RunRecord, Usage } from '@belay/engine';
import type { Json, JsonObject } from '@belay/workflow-model';
import type { JournalEntry, RunKey } from '../ports/journal-store.ts';
import type { RunStore } from '../ports/run-store.ts';

/** A call's result is also its step's output. It is stored once, in the record, and the event points there. */
interface RecordedResult {
  readonly type: 'call_result';
  readonly at: number;
  readonly path: string;
  readonly ticket: string | null;
  readonly record: number;
  readonly usage?: Usage | undefined;
  readonly whole?: JsonObject | undefined;
}

export function encodeEntry(events: readonly RunEvent[], records: readonly RunRecord[]): JournalEntry {
  const outputs = new Map<string, { record: number; output: Json }>();
  let firstStep: number | null = null;
  let lastStep: number | null = null;
  for (const [index, record] of records.entries()) {
    const step = record.type === 'run_status' ? record.undoing?.step : record.step;
    if (step === undefined) continue;
    firstStep = Math.min(firstStep ?? step, step);
    lastStep = Math.max(lastStep ?? step, step);
    if (record.type === 'step_ended') outputs.set(record.path, { record: index, output: record.output });
  }
  const stored = events.map((event): RunEvent | RecordedResult => {
    if (event.type !== 'call_ended' || event.outcome.kind !== 'result') return event;
    const { at, path, ticket } = event;
    const twin = outputs.get(path);
    return twin?.output === event.outcome.value
      ? {
          type: 'call_result',
          at,
          path,
          ticket,
          record: twin.record,
          usage: event.outcome.usage,
          whole: event.outcome.whole,
        }
      : event;
  });
  return { events: JSON.stringify(stored), records: JSON.stringify(records), firstStep, lastStep };
}

/** The latest reply of an MCP server that these entries' events hold whole. Only a toolset's calls record one. */
export function lastWholeReply(entries: readonly string[]): JsonObject | undefined {
  const events = entries.flatMap((text) => {
    const stored: (RunEvent | RecordedResult)[] = JSON.parse(text);
    return stored;
  });
  const replies = events.map((event) => {
    if (event.type === 'call_result') return event.whole;
    return 'outcome' in event ? event.outcome?.whole : undefined;
  });
  return replies.findLast((reply) => reply !== undefined);
}

export function decodeRecords(text: string): RunRecord[] {
  const records: RunRecord[] = JSON.parse(text);
  return records;
}

export function decodeEvents(entry: Pick<JournalEntry, 'events' | 'records'>): RunEvent[] {
  const records = decodeRecords(entry.records);
  const stored: (RunEvent | RecordedResult)[] = JSON.parse(entry.events);
  return stored.map((event) => {
    if (event.type !== 'call_result') return event;
    const { at, path, ticket } = event;
    const record = records[event.record];
    if (record?.type !== 'step_ended') throw new Error(`The journal has no record of the result of ${path}.`);
    return {
      type: 'call_ended',
      at,
      path,
      ticket,
      outcome: { kind: 'result', value: record.output, ...(event.usage && { usage: event.usage }) },
    };
  });
}

/** All of a run's events from its start, read a page at a time. */
export async function* journalEvents(store: RunStore, run: RunKey): AsyncGenerator<RunEvent> {
  for await (const entry of journalEntries(store, run)) yield* decodeEvents(entry);
}

/** As `journalEvents`, but not yet decoded. */
export async function* journalEntries(
  store: RunStore,
  run: RunKey,
): AsyncGenerator<Pick<JournalEntry, 'events' | 'records'>> {
  for (let nextSeq = 0, more = true; more; ) {
    const entries = await store.events(run, nextSeq);
    for (const entry of entries) {
      yield entry;
      nextSeq = entry.seq + 1;
    }
    more = entries.length > 0;
  }
}
