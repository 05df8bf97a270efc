import type { Command } from '@belay/engine';

export type Timer = Extract<Command, { type: 'set_timer' }>;

/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** A run's timers while a worker holds it. The earliest becomes its `due_at` when it parks. */
export class Timers {
  readonly #fire: (timer: Timer) => void;
  readonly #armed = new Map<string, { at: number; handle: NodeJS.Timeout }>();

  constructor(fire: (timer: Timer) => void) {
    this.#fire = fire;
  }

  set(timer: Timer): void {
    this.clear(timer.path);
    const handle = setTimeout(
      () => {
        if (Date.now() < timer.at) return this.set(timer);
        this.#armed.delete(timer.path);
        this.#fire(timer);
      },
      Math.min(Math.max(timer.at - Date.now(), 0), LONGEST_TIMEOUT_MS),
    );
    this.#armed.set(timer.path, { at: timer.at, handle });
  }

  clear(path: string): void {
    clearTimeout(this.#armed.get(path)?.handle);
    this.#armed.delete(path);
  }

  clearAll(): void {
    for (const path of this.#armed.keys()) this.clear(path);
  }

  msUntilNext(): number | null {
    let next = Number.POSITIVE_INFINITY;
    for (const { at } of this.#armed.values()) next = Math.min(next, at);
    return this.#armed.size === 0 ? null : Math.max(next - Date.now(), 0);
  }
}
