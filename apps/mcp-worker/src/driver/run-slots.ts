import type { RunKey } from '@belay/runtime';

const LOOK_EVERY_MS = 1000;
const MOST_FETCHED = 64;

interface Waiter {
  readonly namespace: string;
  readonly admit: () => void;
}

/** Limits how many runs a worker holds. When runs wait for a slot, the namespace that holds the fewest gets the next one. */
export class RunSlots {
  readonly #most: number;
  readonly #findOthers: (except: readonly string[], limit: number) => Promise<unknown>;
  readonly #held = new Map<string, number>();
  #taken = 0;
  #waiting: Waiter[] = [];
  #lookedAt = 0;

  /**
   * The queue is first in, first out, so one namespace's backlog would delay every other. While runs wait for a slot,
   * `findOthers` is called to fetch ready runs of the other namespaces straight from the database.
   */
  constructor(most: number, findOthers: (except: readonly string[], limit: number) => Promise<unknown>) {
    this.#most = most;
    this.#findOthers = findOthers;
  }

  get isContended(): boolean {
    return this.#waiting.length > 0;
  }

  get hasRoom(): boolean {
    return this.#taken < this.#most;
  }

  /** Resolves once a slot is held. Nothing is returned if one is free at once. */
  take({ namespace }: RunKey): Promise<void> | undefined {
    if (this.hasRoom) return this.#count(namespace, 1);
    const admitted = new Promise<void>((admit) => this.#waiting.push({ namespace, admit }));
    this.#lookBehindBacklog();
    return admitted;
  }

  give({ namespace }: RunKey): void {
    this.#count(namespace, -1);
    const held = (waiter: Waiter) => this.#held.get(waiter.namespace) ?? 0;
    const next = this.#waiting.reduce<Waiter | undefined>(
      (best, waiter) => (best && held(best) <= held(waiter) ? best : waiter),
      undefined,
    );
    if (!next) return;
    this.#waiting = this.#waiting.filter((waiter) => waiter !== next);
    this.#count(next.namespace, 1);
    next.admit();
  }

  /** Ends every wait, for a worker that is stopping and so takes none of the runs. */
  admitAll(): void {
    for (const { admit } of this.#waiting.splice(0)) admit();
  }

  #count(namespace: string, change: number): undefined {
    this.#taken += change;
    const held = (this.#held.get(namespace) ?? 0) + change;
    if (held === 0) this.#held.delete(namespace);
    else this.#held.set(namespace, held);
    return undefined;
  }

  #lookBehindBacklog(): void {
    if (performance.now() - this.#lookedAt < LOOK_EVERY_MS) return;
    this.#lookedAt = performance.now();
    const known = [...new Set(this.#waiting.map(({ namespace }) => namespace))];
    if (this.#waiting.length < 4 * MOST_FETCHED) this.#findOthers(known, MOST_FETCHED).catch(() => undefined);
  }
}
