import { Infrastructure } from '@belay/platform';
import { fireSchedules, PlanCache, type Repetition, Signals } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

@Injectable()
export class CronService implements OnApplicationBootstrap, OnModuleDestroy {
  #loop: Repetition | undefined;

  constructor(
    private readonly infrastructure: Infrastructure,
    private readonly plans: PlanCache,
    private readonly signals: Signals,
  ) {}

  onApplicationBootstrap(): void {
    const { stores, logger } = this.infrastructure;
    this.#loop = fireSchedules({ store: stores.schedules, plans: this.plans, signals: this.signals, logger });
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
  }
}
