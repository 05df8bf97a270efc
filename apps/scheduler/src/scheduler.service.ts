import { Infrastructure } from '@belay/platform';
import { Sweeper } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #sweeper: Sweeper;

  constructor({ stores, queue, logger, settings }: Infrastructure) {
    this.#sweeper = new Sweeper({ store: stores.journal, queue, logger, leaseMs: settings.worker.leaseMs });
  }

  onApplicationBootstrap(): void {
    this.#sweeper.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.#sweeper.stop();
  }
}
