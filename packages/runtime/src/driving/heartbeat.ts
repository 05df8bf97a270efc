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
