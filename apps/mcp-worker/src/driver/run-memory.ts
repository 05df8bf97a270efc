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
 */
export class RunMemoryBudget {
  readonly #bytes: number;
  readonly #limit: FairLimit;
  readonly #intake: Intake;
  /** The large runs, oldest first. The first always goes on, so even a run that is larger than the budget ends. */
  readonly #shares = new Set<Share>();

  constructor(bytes: number, intake: Intake) {
    this.#bytes = bytes;
    this.#limit = new FairLimit(bytes);
    this.#intake = intake;
  }

  /** Waits until the run may be loaded. Gives undefined if the signal fires first. */
  async admit({ namespace, bytes }: ClaimedRun, signal: AbortSignal): Promise<RunMemory | undefined> {
    if (bytes <= SMALL_RUN_BYTES) return this.#track(namespace, bytes, undefined);
    // It waits for half the budget at most, since all of it may never be free at once.
    const share = await this.#limit.take([namespace], { amount: Math.min(bytes, this.#bytes / 2), signal });
    share?.resize(bytes);
    return share && this.#track(namespace, bytes, share);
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
