import type { RunRecord } from '@belay/engine';
import type { LiveEvent } from '../ports/queue.ts';
import type { RunUpdate } from './run-update.ts';
import type { Token } from './run-watcher.ts';

/**
 * A hint is a progress notice or a piece of model text, neither of which is recorded. A slow listener loses the oldest,
 * which bounds its memory.
 */
const MOST_HINTS = 100;
const LONGEST_TEXT = 10_000;
/**
 * Hints are sent after this long even if there is more history to read, or a busy run would hold them back for ever.
 */
const OVERDUE_MS = 250;

type Hint = Extract<RunUpdate, { type: 'progress' | 'token' }>;

/** One listener's progress notices and model tokens, kept until they can be put in order with the run's history. */
export class HintBuffer {
  #hints: Hint[] = [];
  #oldestAt = 0;
  /** Paths whose text this listener has begun to get. */
  readonly #streamingPaths = new Set<string>();
  /** The current attempt of each retried path. A late token from an earlier attempt is dropped. */
  readonly #attempts = new Map<string, number>();

  get isOverdue(): boolean {
    return this.#hints.length > 0 && performance.now() - this.#oldestAt > OVERDUE_MS;
  }

  add(live: Extract<LiveEvent, { type: 'progress' | 'token' }>): void {
    const { runId: _, id: step, ...event } = live;
    if (event.type === 'token' && event.attempt < (this.#attempts.get(event.path) ?? 0)) return;
    const last = this.#hints.findLast(({ path }) => path === event.path);
    if (
      event.type === 'token' &&
      last?.type === 'token' &&
      last.attempt === event.attempt &&
      last.text.length < LONGEST_TEXT
    ) {
      last.text += event.text;
      return;
    }
    if (this.#hints.length === 0) this.#oldestAt = performance.now();
    if (this.#hints.push({ timestamp: new Date().toISOString(), step, ...event }) > MOST_HINTS) this.#hints.shift();
  }

  /** Adds text that was streamed before this listener connected, ahead of the buffered hints. */
  addEarlier(earlier: Token): void {
    const { runId: _, id: step, ...token } = earlier;
    if (this.#hints.length === 0) this.#oldestAt = performance.now();
    this.#hints.unshift({ timestamp: new Date().toISOString(), step, ...token });
  }

  takeAll(): RunUpdate[] {
    return this.#take(() => true);
  }

  /**
   * Takes the hints that must be sent before this record: those of the attempt that it ends. If text was sent for an
   * attempt that is retried, `tokens_discarded` follows.
   */
  takeBefore(record: RunRecord): RunUpdate[] {
    if (record.type !== 'step_ended' && record.type !== 'step_retrying') return [];
    const { path, id: step } = record;
    const nextAttempt = record.type === 'step_retrying' ? record.attempt : Number.POSITIVE_INFINITY;
    if (record.type === 'step_retrying') this.#attempts.set(path, record.attempt);
    else this.#attempts.delete(path);
    const taken = this.#take((hint) => hint.path === path && (hint.type !== 'token' || hint.attempt < nextAttempt));
    if (!this.#streamingPaths.delete(path) || record.type === 'step_ended') return taken;
    return [...taken, { type: 'tokens_discarded', timestamp: new Date(record.at).toISOString(), step, path }];
  }

  #take(isWanted: (hint: Hint) => boolean): Hint[] {
    const taken = this.#hints.filter(isWanted);
    this.#hints = this.#hints.filter((hint) => !isWanted(hint));
    for (const { type, path } of taken) if (type === 'token') this.#streamingPaths.add(path);
    return taken;
  }
}
