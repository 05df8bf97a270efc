import type { LiveEvent } from '../ports/live-bus.ts';

/** Of all runs together, with `ENTRY_SIZE` for each turn. Past it, the runs that spoke longest ago are forgotten. */
const MOST_CHARACTERS = 1_000_000;
const ENTRY_SIZE = 200;

export type Token = Extract<LiveEvent, { type: 'token' }>;

const sizeOf = (token: Token | undefined) => (token ? ENTRY_SIZE + token.text.length : 0);

/** What models have written in the runs that are under way, as far as this process has heard, for who listens late. */
export class RecentText {
  /** By run and path. The run that spoke last is last. */
  readonly #runs = new Map<string, Map<string, Token>>();
  #size = 0;

  hear(event: LiveEvent): void {
    if (event.type === 'token') this.#add(event);
    else if (event.type === 'committed' && event.status !== 'running') this.#forget(event.runId);
  }

  /** Each turn's text so far as one token, by path. */
  of(runId: string): Map<string, Token> {
    return new Map(this.#runs.get(runId));
  }

  #add(token: Token): void {
    const { runId, path, attempt, text } = token;
    const turns = this.#runs.get(runId) ?? new Map<string, Token>();
    const before = turns.get(path);
    if (before && before.attempt > attempt) return;
    const whole = before?.attempt === attempt ? { ...token, text: before.text + text } : token;
    this.#size += sizeOf(whole) - sizeOf(before);
    this.#runs.delete(runId);
    this.#runs.set(runId, turns.set(path, whole));
    if (this.#size <= MOST_CHARACTERS) return;
    for (const oldest of this.#runs.keys()) {
      this.#forget(oldest);
      if (this.#size <= MOST_CHARACTERS) return;
    }
  }

  #forget(runId: string): void {
    for (const token of this.#runs.get(runId)?.values() ?? []) this.#size -= sizeOf(token);
    this.#runs.delete(runId);
  }
}
