import { Infrastructure } from '@belay/platform';
import { notifyOfChanges, type Repetition, type WriteNotification } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const write: WriteNotification = async (task, version) =>
  (await import('./wire/notification.ts')).writeNotification(task, version);

/** Queues push notifications. The schedulers send them. */
@Injectable()
export class PushService implements OnApplicationBootstrap, OnModuleDestroy {
  #notifier: Repetition | undefined;

  constructor(private readonly infrastructure: Infrastructure) {}

  onApplicationBootstrap(): void {
    this.#notifier = notifyOfChanges(this.infrastructure.stores, write, this.infrastructure.logger);
  }

  async onModuleDestroy(): Promise<void> {
    await this.#notifier?.stop();
  }
}
