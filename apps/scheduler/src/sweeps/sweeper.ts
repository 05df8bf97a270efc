import {
  type JournalStore,
  type Logger,
  type Repetition,
  repeat,
  type SweepRequest,
  type WakeQueue,
} from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import type { PoolWatch } from './pool-watch.ts';

const TICK_MS = 200;
const LOST_WAKE_TICK_MS = 1000;
const BATCH = 500;
/** A sweep that has gone on for this long counts as failing. */
const STUCK_MS = 5000;

interface SweeperOptions {
  readonly store: JournalStore;
  readonly queue: WakeQueue;
  readonly logger: Logger;
  readonly leaseMs: number;
  readonly pools: PoolWatch;
  /** Sweep only this run and its descendants. */
  readonly rootId?: string | undefined;
}

/** Wakes each run whose `due_at` has passed: a timer, an expired lease or a lost wake. Any number may run at once. */
export class Sweeper {
  readonly #options: SweeperOptions;
  #loops: Repetition[] = [];
  /**
   * Expired leases are not taken before this time. After a database outage every lease looks expired, and live workers
   * need time to renew theirs.
   */
  #spareLeasesUntil = 0;
  /** For each sweep, the time until which it counts as working. Zero once it has failed. */
  readonly #healthyUntil = new Map<string, number>();

  constructor(options: SweeperOptions) {
    this.#options = options;
  }

  start(): void {
    this.#loops = [
      this.#repeat('Timers', TICK_MS, () => this.#sweepDue()),
      this.#repeat('Lost wakes', LOST_WAKE_TICK_MS, () => this.#sweepLostWakes()),
      this.#repeat('Pooled calls', LOST_WAKE_TICK_MS, () => this.#sweepPools()),
    ];
  }

  async stop(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
  }

  /** The sweeps that failed when they were last tried, or that hang. */
  failing(): string[] {
    return [...this.#healthyUntil].filter(([, until]) => until < performance.now()).map(([what]) => what);
  }

  #sweepDue(): Promise<boolean> {
    return this.#sweep(performance.now() < this.#spareLeasesUntil ? ['parked'] : ['parked', 'leased'], 0);
  }

  /**
   * Wakes ready runs whose job was lost. The queue is first in, first out, so a wake that is newer than the oldest
   * queued job may simply be waiting its turn, and is left alone.
   */
  async #sweepLostWakes(): Promise<boolean> {
    return this.#sweep(['ready'], await this.#options.queue.backlogMs());
  }

  async #sweepPools(): Promise<boolean> {
    const { pools, rootId } = this.#options;
    if (performance.now() < this.#spareLeasesUntil) return false;
    await pools.endAbandoned(rootId);
    await pools.warnUnserved(rootId);
    return false;
  }

  /** True if there may be more. */
  async #sweep(states: SweepRequest['states'], overdueMs: number): Promise<boolean> {
    const { store, queue, rootId, leaseMs } = this.#options;
    const wakes = await store.sweep({ states, overdueMs, limit: BATCH, rootId }).catch((error) => {
      this.#spareLeasesUntil = performance.now() + leaseMs / 2;
      throw error;
    });
    if (wakes.length > 0) await queue.add(wakes);
    return wakes.length === BATCH;
  }

  /** Repeats a sweep, and logs only when it starts or stops failing. */
  #repeat(what: string, intervalMs: number, sweep: () => Promise<boolean>): Repetition {
    const { logger } = this.#options;
    this.#healthyUntil.set(what, performance.now() + STUCK_MS);
    return repeat(what, intervalMs, logger, async () => {
      const wasFailing = this.#healthyUntil.get(what) === 0;
      try {
        const hasMore = await sweep();
        if (wasFailing) logger.info({}, `${what} are being swept again`);
        this.#healthyUntil.set(what, performance.now() + intervalMs + STUCK_MS);
        return hasMore;
      } catch (error) {
        if (!wasFailing) logger.warn({ reason: messageOf(error) }, `${what} cannot be swept; still trying`);
        this.#healthyUntil.set(what, 0);
        return false;
      }
    });
  }
}
