import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Commit, type Committed, isOutage, type JournalStore, type LiveBus, type LiveEvent } from '@belay/runtime';
import { throughOutages } from '../through-outages.ts';

/** A flush stops taking runs at this size, so that a few large results do not delay everyone's next step. */
const FLUSH_BYTES = 4 * 1024 * 1024;

export interface Committer {
  /** Called at the last moment, so that the commit holds all that the run has done by then. */
  takeCommit(): Commit | null;
  /** Null means that the lease is gone and nothing was written. */
  committed(result: Committed | null): void;
  /** The commit can never be written. */
  commitFailed(error: unknown): void;
}

interface Pending {
  readonly committer: Committer;
  readonly commit: Commit;
}

/** Writes many runs' commits in one statement. One flush is in flight, and the next starts as soon as it ends. */
export class GroupCommit {
  readonly #store: JournalStore;
  readonly #bus: LiveBus;
  readonly #givenUp: AbortSignal;
  #dirty = new Set<Committer>();
  #flushing = false;

  constructor(store: JournalStore, bus: LiveBus, givenUp: AbortSignal) {
    this.#store = store;
    this.#bus = bus;
    this.#givenUp = givenUp;
  }

  schedule(committer: Committer): void {
    this.#dirty.add(committer);
    if (!this.#flushing) void this.#flushAll();
  }

  async #flushAll(): Promise<void> {
    this.#flushing = true;
    while (this.#dirty.size > 0) {
      // One turn of the event loop lets a result's next call be prepared, so that the two share a commit.
      await nextTurn();
      const batch = this.#takeBatch();
      if (batch.length > 0) await this.#write(batch);
    }
    this.#flushing = false;
  }

  #takeBatch(): Pending[] {
    const batch: Pending[] = [];
    let bytes = 0;
    // One set for all time would keep ended runs from being freed, as `InFlight` explains.
    const waiting = this.#dirty;
    this.#dirty = new Set();
    for (const committer of waiting) {
      if (bytes > FLUSH_BYTES) {
        this.#dirty.add(committer);
        continue;
      }
      try {
        const commit = committer.takeCommit();
        if (commit) batch.push({ committer, commit });
        bytes += (commit?.entry?.records.length ?? 0) + (commit?.snapshot?.length ?? 0);
      } catch (error) {
        committer.commitFailed(error);
      }
    }
    return batch;
  }

  async #write(batch: readonly Pending[]): Promise<void> {
    let results: (Committed | null)[];
    try {
      results = await throughOutages(() => this.#store.append(batch.map(({ commit }) => commit)), this.#givenUp);
    } catch (error) {
      if (isOutage(error)) for (const { committer } of batch) committer.committed(null);
      else if (batch.length === 1) batch[0]?.committer.commitFailed(error);
      // One bad row fails its own run, not the batch.
      else for (const pending of batch) await this.#write([pending]);
      return;
    }
    const events: LiveEvent[] = [];
    for (const [index, { committer, commit }] of batch.entries()) {
      const result = results[index] ?? null;
      try {
        committer.committed(result);
      } catch (error) {
        // A fault in one run's driver ends that run. It must not stop the commits of all the others.
        committer.commitFailed(error);
      }
      if (result) events.push({ type: 'committed', runId: commit.runId, status: result.status });
    }
    this.#bus.publish(events);
  }
}
