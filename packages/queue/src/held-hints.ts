import type { LiveEvent } from '@belay/runtime';

const HOLD_MS = 50;

/**
 * Holds back the news that a run has merely moved on, so that a fast run costs other processes one message and not
 * one for each step. Anything else goes at once, behind what was held of its run.
 */
export class HeldHints {
  readonly #send: (events: readonly LiveEvent[]) => void;
  readonly #held = new Map<string, LiveEvent>();
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (events: readonly LiveEvent[]) => void) {
    this.#send = send;
  }

  add(events: readonly LiveEvent[]): void {
    const urgent: LiveEvent[] = [];
    for (const event of events) {
      if (event.type === 'committed' && event.status === 'running') {
        this.#held.set(event.runId, event);
        this.#timer ??= setTimeout(() => this.flush(), HOLD_MS);
        continue;
      }
      const earlier = this.#held.get(event.runId);
      this.#held.delete(event.runId);
      if (earlier && event.type !== 'committed') urgent.push(earlier);
      urgent.push(event);
    }
    if (urgent.length > 0) this.#send(urgent);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#held.size > 0) this.#send([...this.#held.values()]);
    this.#held.clear();
  }
}
