import { Encryption } from '@belay/auth';
import { Logger, type Repetition, repeat } from '@belay/runtime';
import { PushStore, type StoredPushConfig, TaskStore } from '@belay/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { channelOf, readPushConfig } from './push-configs.ts';
import { isFinal } from './task-view.ts';
import { Tasks } from './tasks.ts';

const LOOK_MS = 1000;
const BATCH = 100;

/**
 * Queues a delivery for each push configuration whose task has changed, for the schedulers to send. It polls the
 * database and compares each task's state with the last one queued. That adds no work to runs, and also covers changes
 * from a time when no replica was up.
 */
@Injectable()
export class PushService implements OnApplicationBootstrap, OnModuleDestroy {
  #loop: Repetition | undefined;

  constructor(
    private readonly store: PushStore,
    private readonly taskStore: TaskStore,
    private readonly tasks: Tasks,
    private readonly encryption: Encryption,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.#loop = repeat('Queueing push notifications', LOOK_MS, this.logger, () => this.#queueBatch());
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
  }

  async #queueBatch(): Promise<boolean> {
    const changed = await this.store.changed(BATCH);
    const faults: unknown[] = [];
    for (const stored of changed) await this.#queue(stored).catch((error) => faults.push(error));
    if (faults.length > 0) throw faults[0];
    return changed.length === BATCH;
  }

  async #queue(stored: StoredPushConfig): Promise<void> {
    const { namespace, taskId, id } = stored;
    const head = await this.taskStore.head({ namespace, id: taskId });
    if (!head || head.mark === stored.told) return;
    const { url, token, authentication, version } = readPushConfig(stored, this.encryption);
    const { writeNotification } = await import('../wire/notification.ts');
    const { body, contentType } = await writeNotification(await this.tasks.view(head, { historyLength: 0 }), version);
    const headers = {
      'content-type': contentType,
      ...(token && { 'x-a2a-notification-token': token }),
      ...(authentication?.credentials && { authorization: `${authentication.scheme} ${authentication.credentials}` }),
    };
    const channel = channelOf(taskId, id);
    const encrypt = (text: string) => this.encryption.encryptIfKeyed(text, `delivery/${channel}`);
    const delivery = { namespace, channel, url: encrypt(url), headers: encrypt(JSON.stringify(headers)), body };
    await this.store.queueNotification(stored, head.mark, isFinal(head.state), delivery);
  }
}
