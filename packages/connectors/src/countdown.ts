const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A timer that can be paused. It starts at once. */
export class Countdown {
  readonly #onEnd: () => void;
  #leftMs: number;
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, onEnd: () => void) {
    this.#leftMs = Math.min(ms, LONGEST_TIMER_MS);
    this.#onEnd = onEnd;
    this.resume();
  }

  resume(): void {
    if (this.#timer) return;
    this.#since = performance.now();
    // Node keeps one list of timers for each duration, so whole numbers are cheaper.
    this.#timer = setTimeout(this.#onEnd, Math.max(1, Math.ceil(this.#leftMs)));
  }

  pause(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#leftMs -= performance.now() - this.#since;
  }
}
