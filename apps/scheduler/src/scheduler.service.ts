import { Infrastructure } from '@belay/platform';
import { PoolWatch, poolsIn, Signals, Sweeper } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #sweeper: Sweeper;

  constructor({ stores, queue, logger, settings }: Infrastructure, signals: Signals) {
    const pools = new PoolWatch(stores.pools, signals, poolsIn(settings.servers));
    this.#sweeper = new Sweeper({ store: stores.journal, queue, logger, pools, leaseMs: settings.worker.leaseMs });
  }

  onApplicationBootstrap(): void {
    this.#sweeper.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.#sweeper.stop();
  }
}
