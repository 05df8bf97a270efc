import { setTimeout as sleep } from 'node:timers/promises';
import { FairLimit, type RunKey, type Share } from '@belay/runtime';

const LOOK_EVERY_MS = 1000;
const MOST_FETCHED = 64;

/**
 * Limits how many runs a worker holds. One namespace gets `most` slots, and a few more are kept for the others, so that
 * its long calls cannot keep them waiting.
 */
export class RunSlots {
  readonly #limit: FairLimit;
  readonly #findOthers: (except: readonly string[], limit: number) => Promise<unknown>;
  #isLooking = false;

  /**
   * The queue is first in, first out, so one namespace's backlog would delay every other. While runs wait for a slot,
   * `findOthers` is called each second to fetch ready runs of the other namespaces straight from the database.
   */
  constructor(most: number, findOthers: (except: readonly string[], limit: number) => Promise<unknown>) {
    this.#limit = FairLimit.allowingOne(most);
    this.#findOthers = findOthers;
  }

  get isContended(): boolean {
    return this.#limit.waiting > 0;
  }

  hasRoom({ namespace }: RunKey): boolean {
    return this.#limit.hasRoom([namespace]);
  }

  /** Gives undefined if the signal fires first. */
  take({ namespace }: RunKey, signal: AbortSignal): Promise<Share | undefined> {
    const slot = this.#limit.take([namespace], { signal });
    if (this.isContended && !this.#isLooking) void this.#lookBehindBacklog();
    return slot;
  }

  async #lookBehindBacklog(): Promise<void> {
    this.#isLooking = true;
    while (this.isContended) {
      const { waiting, waitingOwners } = this.#limit;
      if (waiting < 4 * MOST_FETCHED) await this.#findOthers(waitingOwners, MOST_FETCHED).catch(() => undefined);
      await sleep(LOOK_EVERY_MS, undefined, { ref: false });
    }
    this.#isLooking = false;
  }
}
