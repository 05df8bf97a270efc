import type { Intake } from '@belay/connectors';
import { type ClaimedRun, FairLimit, type Share, SMALL_RUN_BYTES } from '@belay/runtime';

/** One run's part of the budget, for as long as a worker holds the run. */
export interface RunMemory {
  /** Says how much of the run is in the database, and how much more waits to be committed. */
  update(storedBytes: number, unrecordedBytes: number): void;
  /** Whether the run must start no more work here, and go back to the database until there is room for it. */
  readonly mustLeave: boolean;
  /** For a run that cannot leave, and may stay for days. Its values no longer count against the budget. */
  exempt(): void;
  release(): void;
}

/**
 * Keeps the values of a worker's large runs within `worker.memory`. A large run is loaded only when there is room for
 * it. If runs grow past the budget while they are held, all but the oldest give way. Small runs never wait.
 *
 * A cancel must not wait for room. So a waiting run that is sent a signal is loaded past the budget, one such run at a
 * time. It handles the signal, starts no call, and leaves.
 */
export class RunMemoryBudget {
  readonly #bytes: number;
  readonly #limit: FairLimit;
  readonly #pastBudget = new FairLimit(1);
  readonly #intake: Intake;
  /** The large runs, oldest first. The first always goes on, so even a run that is larger than the budget ends. */
  readonly #shares = new Set<Share>();

  constructor(bytes: number, intake: Intake) {
    this.#bytes = bytes;
    this.#limit = new FairLimit(bytes);
    this.#intake = intake;
  }

  /**
   * Waits until the run may be loaded. Gives undefined if `draining` fires first. `untilSignalled` is called only if the
   * run has to wait, and resolves once its inbox has something new.
   */
  async admit(
    { namespace, bytes }: ClaimedRun,
    draining: AbortSignal,
    untilSignalled: () => Promise<void>,
  ): Promise<RunMemory | undefined> {
    if (bytes <= SMALL_RUN_BYTES) return this.#track(namespace, bytes, undefined);
    // It waits for half the budget at most, since all of it may never be free at once.
    const amount = Math.min(bytes, this.#bytes / 2);
    let share = this.#limit.tryTake([namespace], amount);
    if (!share) {
      const waited = new AbortController();
      const signal = AbortSignal.any([draining, waited.signal]);
      const room = this.#limit.take([namespace], { amount, signal });
      const turn = untilSignalled().then(() => this.#pastBudget.take([namespace], { signal }));
      const first = await Promise.race([room, turn]);
      waited.abort();
      share = await room;
      if (!share) return first && this.#trackPastBudget(namespace, bytes, first);
      // Both may have been granted in the same moment.
      void turn.then((unused) => unused?.release());
    }
    share.resize(bytes);
    return this.#track(namespace, bytes, share);
  }

  #trackPastBudget(namespace: string, bytes: number, turn: Share): RunMemory {
    const memory = this.#track(namespace, bytes, undefined);
    memory.exempt();
    const release = () => {
      memory.release();
      turn.release();
    };
    return { ...memory, mustLeave: true, release };
  }

  #track(namespace: string, admittedBytes: number, granted: Share | undefined): RunMemory {
    const [limit, shares, intake] = [this.#limit, this.#shares, this.#intake];
    let share = granted;
    let unrecorded = 0;
    let hasGrown = false;
    let isCounted = true;
    let isReleased = false;
    if (share) shares.add(share);
    const exempt = () => {
      isCounted = false;
      if (share) shares.delete(share);
      share?.release();
      share = undefined;
    };
    const update = (storedBytes: number, unrecordedBytes: number) => {
      if (isReleased) return;
      intake.addUnrecorded(unrecordedBytes - unrecorded);
      unrecorded = unrecordedBytes;
      const bytes = storedBytes + unrecordedBytes;
      hasGrown ||= bytes > admittedBytes + SMALL_RUN_BYTES;
      if (share) share.resize(bytes);
      else if (isCounted && bytes > SMALL_RUN_BYTES) {
        share = limit.force([namespace], bytes);
        shares.add(share);
      }
    };
    return {
      update,
      exempt,
      get mustLeave() {
        return hasGrown && share !== undefined && limit.isPassed && shares.values().next().value !== share;
      },
      release() {
        exempt();
        update(0, 0);
        isReleased = true;
      },
    };
  }
}
