import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** Shares the process with its other work, and keeps to a limit in time. */
export class Pace {
  readonly #limitMs: number;
  readonly #signal: AbortSignal | undefined;
  readonly #began = performance.now();
  #sliceBegan = this.#began;

  constructor(limitMs: number, signal?: AbortSignal) {
    this.#limitMs = limitMs;
    this.#signal = signal;
  }

  get isDue(): boolean {
    return performance.now() - this.#sliceBegan > SLICE_MS;
  }

  /** Lets other work have a turn. Gives the reason to stop, if there is one. */
  async rest(): Promise<string | undefined> {
    await setImmediate();
    this.#sliceBegan = performance.now();
    if (this.#signal?.aborted) return 'The test was stopped.';
    if (this.#sliceBegan - this.#began <= this.#limitMs) return undefined;
    return `The cases did not end within ${this.#limitMs / 1000} seconds in all.`;
  }
}
