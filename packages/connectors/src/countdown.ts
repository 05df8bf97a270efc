const LONGEST_TIMER_MS = 2 ** 31 - 1;

const ASK_AGAIN_MS = 500;

/** A timer that can be paused. It starts at once. It does not end for as long as `isExcused` says so. */
export class Countdown {
  readonly #onEnd: () => void;
  #leftMs: number;
  #since = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, onEnd: () => void, isExcused?: () => boolean) {
    this.#leftMs = Math.min(ms, LONGEST_TIMER_MS);
    this.#onEnd = () => {
      if (isExcused?.()) this.#timer = setTimeout(this.#onEnd, ASK_AGAIN_MS);
      else onEnd();
    };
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
