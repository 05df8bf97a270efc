import type { ClaimedRun } from '../ports/journal-store.ts';

/** Nothing is sent in the last part of a lease, which leaves room for clocks that run at different speeds. */
const USABLE_SHARE = 0.9;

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

  /** Most runs end before this, and their row's `due_at` is never touched. */
  needsRenewal(): boolean {
    return !this.#dropped && this.#age() > this.#leaseMs / 6;
  }

  renewed(askedAt: number): void {
    this.#renewedAt = Math.max(this.#renewedAt, askedAt);
  }

  /** It is renewed no more. */
  drop(): void {
    this.#dropped = true;
  }

  #age(): number {
    return performance.now() - this.#renewedAt;
  }
}
