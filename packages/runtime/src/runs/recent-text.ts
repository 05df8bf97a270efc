import { LRUCache } from 'lru-cache';
import type { LiveEvent } from '../ports/live-bus.ts';

/** Of all runs together, with `ENTRY_SIZE` for each turn. Past it, the runs that spoke longest ago are forgotten. */
const MOST_CHARACTERS = 1_000_000;
const ENTRY_SIZE = 200;

export type Token = Extract<LiveEvent, { type: 'token' }>;

const sizeOf = (token: Token | undefined) => (token ? ENTRY_SIZE + token.text.length : 0);

/** What models have written in the runs that are under way, as far as this process has heard, for who listens late. */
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
