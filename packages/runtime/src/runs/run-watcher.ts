import { LRUCache } from 'lru-cache';
import type { LiveBus, LiveEvent } from '../ports/queue.ts';
import { requestMemory } from '../request-memory.ts';

/** Live events can be lost, so whoever waits on a run also polls the database this often. */
export const POLL_MS = 1000;

export interface Watch {
  /**
   * Resolves once a wanted event has arrived since the last call, when it is time to poll, or on abort. It releases the
   * request's share of memory, since a wait for a run can be long.
   */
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
        requestMemory.getStore()?.release();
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

/**
 * The limit for all runs together, where each turn also counts as `ENTRY_SIZE`. Above it, the runs that streamed least
 * recently are dropped.
 */
const MOST_CHARACTERS = 1_000_000;
const ENTRY_SIZE = 200;

export type Token = Extract<LiveEvent, { type: 'token' }>;

const sizeOf = (token: Token | undefined) => (token ? ENTRY_SIZE + token.text.length : 0);

/**
 * Keeps the model text that this process has received for runs under way, so that a listener who connects late still
 * gets it.
 */
export class RecentText {
  /** Each run's turns, by path. */
  readonly #runs = new LRUCache<string, { turns: Map<string, Token>; size: number }>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ size }) => size,
  });

  hear(event: LiveEvent): void {
    if (event.type === 'token') this.#add(event);
    else if (event.type === 'committed' && event.status !== 'running') this.#runs.delete(event.runId);
  }

  /** Each turn's text so far as one token, by path. */
  of(runId: string): Map<string, Token> {
    return new Map(this.#runs.peek(runId)?.turns);
  }

  #add(token: Token): void {
    const { runId, path, attempt, text } = token;
    const { turns, size } = this.#runs.peek(runId) ?? { turns: new Map<string, Token>(), size: 0 };
    const before = turns.get(path);
    if (before && before.attempt > attempt) return;
    const whole = before?.attempt === attempt ? { ...token, text: before.text + text } : token;
    this.#runs.set(runId, { turns: turns.set(path, whole), size: size + sizeOf(whole) - sizeOf(before) });
  }
}
