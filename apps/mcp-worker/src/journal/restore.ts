import { advance, initialState, type RunState, readSnapshot } from '@belay/engine';
import { type ClaimedRun, decodeEvents, type JournalStore, type RunStart } from '@belay/runtime';
import type { JsonObject, Plan } from '@belay/workflow-model';

export interface Restored {
  readonly state: RunState;
  readonly start: RunStart;
  readonly snapshotBytes: number;
  /** What had to be replayed on top of the snapshot. */
  readonly replayedBytes: number;
}

/** The run's state as of its last commit: its snapshot, and the events since. Replay carries out no command. */
export async function restore(store: JournalStore, run: ClaimedRun, plan: Plan): Promise<Restored> {
  const { snapshot, entries } = run.journalSeq === 0 ? { snapshot: null, entries: [] } : await store.load(run);
  const start = run.start ?? (await store.readStart(run));
  const input: JsonObject = JSON.parse(start.input);
  let state = snapshot === null ? initialState(input) : readSnapshot(snapshot);
  let replayedBytes = 0;
  for (const entry of entries) {
    replayedBytes += entry.events.length + entry.records.length;
    for (const event of decodeEvents(entry)) state = advance(plan, state, event).state;
  }
  return { state, start, snapshotBytes: snapshot?.length ?? 0, replayedBytes };
}
