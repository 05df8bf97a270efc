import type { ClaimedRun } from '@belay/runtime';

/** Nothing is sent in the last part of a lease, which leaves room for clocks that run at different speeds. */
export const USABLE_SHARE = 0.9;

/** A lease as its holder sees it. Time counts from before the statement that took or renewed it was sent. */
export class HeldLease {
  readonly run: ClaimedRun;
  readonly #leaseMs: number;
  #renewedAt: number;
  #dropped = false;

  constructor(run: ClaimedRun, leaseMs: number, askedAt: number) {
    this.run = run;
    this.#leaseMs = leaseMs;
    this.#renewedAt = askedAt;
  }

  get isDropped(): boolean {
    return this.#dropped;
  }

  isValid(): boolean {
    return !this.#dropped && this.#age() < this.#leaseMs * USABLE_SHARE;
  }

  /** A lease is first renewed after a sixth of its time. Most runs end sooner, which saves a write to their row. */
  needsRenewal(): boolean {
    return !this.#dropped && this.#age() > this.#leaseMs / 6;
  }

  renewed(askedAt: number): void {
    this.#renewedAt = Math.max(this.#renewedAt, askedAt);
  }

  /** From now on the lease is not renewed, and counts as lost. */
  drop(): void {
    this.#dropped = true;
  }

  #age(): number {
    return performance.now() - this.#renewedAt;
  }
}

/** One renewal may hang on a connection that has gone silent. More would only use up the connections of a slow database. */
const MOST_IN_FLIGHT = 2;

/** Renews what a worker holds, six times a lease. */
export class Heartbeat {
  readonly #leaseMs: number;
  readonly #renew: () => Promise<void>;
  readonly #onFailure: (error: unknown) => void;
  readonly #timer: NodeJS.Timeout;
  #inFlight = 0;
  #renewedAt = performance.now();

  /** Renewals may overlap, and end out of order. */
  constructor(leaseMs: number, renew: () => Promise<void>, onFailure: (error: unknown) => void) {
    this.#leaseMs = leaseMs;
    this.#renew = renew;
    this.#onFailure = onFailure;
    this.#timer = setInterval(() => void this.#beat(), leaseMs / 6);
    void this.#beat();
  }

  /** Throws while what it renews is on its way to running out. */
  check(what: string): void {
    if (performance.now() - this.#renewedAt > this.#leaseMs / 2)
      throw new Error(`${what} have not been renewed for half a lease.`);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #beat(): Promise<void> {
    if (this.#inFlight === MOST_IN_FLIGHT) return;
    this.#inFlight++;
    try {
      await this.#renew();
      this.#renewedAt = performance.now();
    } catch (error) {
      this.#onFailure(error);
    } finally {
      this.#inFlight--;
    }
  }
}
