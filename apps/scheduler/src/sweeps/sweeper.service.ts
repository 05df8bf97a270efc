import { OwnRuns, Readiness } from '@belay/platform';
import { DEFAULT_POOL, JournalStore, Logger, poolsIn, Signals, WakeQueue } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { PoolStore } from '@belay/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { PoolWatch } from './pool-watch.ts';
import { Sweeper } from './sweeper.ts';

/** Starts sweepers, and stops them all when the process stops. */
@Injectable()
export class Sweepers implements OnModuleDestroy {
  readonly #started: Sweeper[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly journal: JournalStore,
    private readonly poolStore: PoolStore,
    private readonly queue: WakeQueue,
    private readonly signals: Signals,
    private readonly logger: Logger,
  ) {}

  /**
   * Starts a sweeper, which also warns runs whose calls wait for one of `pools` while it has no worker. With `rootId`
   * it sweeps only that run and its descendants.
   */
  start(pools: readonly string[], rootId?: string): Sweeper {
    const { journal: store, queue, logger } = this;
    const watch = new PoolWatch(this.poolStore, this.signals, pools);
    const sweeper = new Sweeper({ store, queue, logger, pools: watch, leaseMs: this.settings.worker.leaseMs, rootId });
    this.#started.push(sweeper);
    sweeper.start();
    return sweeper;
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.#started.map((sweeper) => sweeper.stop()));
  }
}

/** Sweeps every run of the installation. */
@Injectable()
export class SweeperService implements OnApplicationBootstrap {
  #sweeper: Sweeper | undefined;

  constructor(
    private readonly sweepers: Sweepers,
    private readonly settings: Settings,
    readiness: Readiness,
  ) {
    readiness.add('sweeps', async () => {
      const failing = this.#sweeper?.failing() ?? [];
      if (failing.length > 0) throw new Error(`These cannot be swept: ${failing.join(', ').toLowerCase()}.`);
    });
  }

  onApplicationBootstrap(): void {
    this.#sweeper = this.sweepers.start(poolsIn(this.settings.servers));
  }
}

/** Keeps the runs of a command going, and leaves every other run alone. */
@Injectable()
export class OwnRunSweeper {
  constructor(
    private readonly sweepers: Sweepers,
    private readonly settings: Settings,
    private readonly ownRuns: OwnRuns,
  ) {}

  add(rootId: string): void {
    this.ownRuns.roots?.add(rootId);
    // The command's own worker serves the default pool.
    const otherPools = poolsIn(this.settings.servers).filter((pool) => pool !== DEFAULT_POOL);
    this.sweepers.start(otherPools, rootId);
  }
}
