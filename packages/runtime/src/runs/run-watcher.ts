import type { LiveBus, LiveEvent } from '../ports/live-bus.ts';
import { RecentText } from './recent-text.ts';

/** Hints can be lost, so a watcher also looks for itself this often. */
export const POLL_MS = 1000;

export interface Watch {
  /** Resolves at the first wanted hint since the last call, when it is time to look anyway, or on abort. */
  changed(mostMs?: number): Promise<void>;
  [Symbol.dispose](): void;
}

/** Routes live events to the requests that are waiting on their runs. */
export class RunWatcher {
  readonly recentText = new RecentText();
  readonly #listeners = new Map<string, Set<(event: LiveEvent) => void>>();

  constructor(bus: LiveBus) {
    bus.subscribe((event) => {
      this.recentText.hear(event);
      for (const listener of this.#listeners.get(event.runId) ?? []) listener(event);
    });
  }

  /** Watch before reading the run, or a change between the two is missed. */
  watch(runId: string, signal: AbortSignal, wanted: (event: LiveEvent) => boolean): Watch {
    let hinted = false;
    let wake: (() => void) | undefined;
    const notice = () => {
      hinted = true;
      wake?.();
    };
    const listener = (event: LiveEvent) => {
      if (wanted(event)) notice();
    };
    const listeners = this.#listeners.get(runId) ?? new Set();
    this.#listeners.set(runId, listeners.add(listener));
    signal.addEventListener('abort', notice);
    return {
      async changed(mostMs = POLL_MS) {
        if (!hinted && !signal.aborted) {
          const { promise, resolve } = Promise.withResolvers<void>();
          const timer = setTimeout(resolve, Math.min(Math.max(mostMs, 0), POLL_MS));
          wake = resolve;
          await promise;
          clearTimeout(timer);
        }
        hinted = false;
      },
      [Symbol.dispose]: () => {
        signal.removeEventListener('abort', notice);
        listeners.delete(listener);
        if (listeners.size === 0) this.#listeners.delete(runId);
      },
    };
  }
}
