import { Infrastructure } from '@belay/platform';
import { PoolWatch, poolsIn, Signals, Sweeper } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #sweeper: Sweeper;

  constructor({ stores, queue, logger, settings, readiness }: Infrastructure, signals: Signals) {
    const pools = new PoolWatch(stores.pools, signals, poolsIn(settings.servers));
    this.#sweeper = new Sweeper({ store: stores.journal, queue, logger, pools, leaseMs: settings.worker.leaseMs });
    readiness.add('sweeps', async () => {
      const failing = this.#sweeper.failing();
      if (failing.length > 0) throw new Error(`These cannot be swept: ${failing.join(', ').toLowerCase()}.`);
    });
  }

  onApplicationBootstrap(): void {
    this.#sweeper.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.#sweeper.stop();
  }
}
