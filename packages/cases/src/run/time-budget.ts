import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** Makes a long test yield to the process's other work every few milliseconds, and enforces its time limit. */
export class TimeBudget {
  readonly #limitMs: number;
  readonly #signal: AbortSignal | undefined;
  readonly #began = performance.now();
  #sliceBegan = this.#began;

  constructor(limitMs: number, signal?: AbortSignal) {
    this.#limitMs = limitMs;
    this.#signal = signal;
  }

  get shouldYield(): boolean {
    return performance.now() - this.#sliceBegan > SLICE_MS;
  }

  /** Yields to the event loop. Returns the reason to stop, if there is one. */
  async yieldAndCheck(): Promise<string | undefined> {
    await setImmediate();
    this.#sliceBegan = performance.now();
    if (this.#signal?.aborted) return 'The test was stopped.';
    if (this.#sliceBegan - this.#began <= this.#limitMs) return undefined;
    return `The cases did not end within ${this.#limitMs / 1000} seconds in all.`;
  }
}
