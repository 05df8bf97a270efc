import type { LiveEvent } from '@belay/runtime';

const HOLD_MS = 50;

/**
 * Delays the events that only say that a running run has committed, and sends the latest for each run, so a fast run
 * does not cost other processes a message for each step. Any other event is sent at once, in order with its run's
 * delayed event.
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
