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
const LEASE_TICK_MS = 400;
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
   * Expired leases are not taken before this time. Whatever kept this process from Postgres may have kept the workers
   * from it too, and those that are alive need time to connect again and renew.
   */
  #spareLeasesUntil = 0;
  /** When Postgres last answered a look at the leases. By the wall clock, which goes on while a machine sleeps. */
  #answeredAt = 0;
  /** For each sweep, the time until which it counts as working. Zero once it has failed. */
  readonly #healthyUntil = new Map<string, number>();

  constructor(options: SweeperOptions) {
    this.#options = options;
  }

  start(): void {
    // A command that sweeps only its own runs is their only worker, so there is nobody to spare.
    if (this.#options.rootId !== undefined) this.#answeredAt = Date.now();
    this.#loops = [
      this.#repeat('Timers', TICK_MS, () => this.#sweep(['parked'], 0)),
      this.#repeat('Leases', LEASE_TICK_MS, () => this.#sweepLeases()),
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

  /**
   * Looks first, and takes leases only if the look was answered promptly. A statement that took them at once could be
   * held up by an outage, and then run before any worker had renewed.
   */
  async #sweepLeases(): Promise<boolean> {
    const { store, rootId } = this.#options;
    const hasExpired = await this.#sparingOnFailure(store.hasExpiredLease(rootId));
    if (this.#wasCutOff()) this.#spareLeases();
    this.#answeredAt = Date.now();
    return hasExpired && this.#mayTakeLeases() && this.#sweep(['leased'], 0);
  }

  #wasCutOff(): boolean {
    return Date.now() - this.#answeredAt > LEASE_TICK_MS + Math.max(this.#options.leaseMs / 2, 1000);
  }

  #mayTakeLeases(): boolean {
    return !this.#wasCutOff() && performance.now() >= this.#spareLeasesUntil;
  }

  #spareLeases(): void {
    this.#spareLeasesUntil = performance.now() + this.#options.leaseMs;
  }

  #sparingOnFailure<Result>(statement: Promise<Result>): Promise<Result> {
    return statement.catch((error: unknown) => {
      this.#spareLeases();
      throw error;
    });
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
    await pools.endAbandoned(rootId, () => this.#mayTakeLeases());
    if (this.#mayTakeLeases()) await pools.warnUnserved(rootId);
    return false;
  }

  /** True if there may be more. */
  async #sweep(states: SweepRequest['states'], overdueMs: number): Promise<boolean> {
    const { store, queue, rootId } = this.#options;
    const wakes = await this.#sparingOnFailure(store.sweep({ states, overdueMs, limit: BATCH, rootId }));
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
