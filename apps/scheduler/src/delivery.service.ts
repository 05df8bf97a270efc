import { Infrastructure } from '@belay/platform';
import {
  type ClaimedDelivery,
  Courier,
  type PostOutcome,
  queueNotices,
  type Repetition,
  signNotice,
} from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

async function openPosters(hosts: readonly string[]) {
  const { createDirectPoster, createPoster } = await import('@belay/connectors');
  return { guarded: createPoster(hosts), direct: createDirectPoster() };
}

/** Queues notices, and sends them and A2A's push notifications. */
@Injectable()
export class DeliveryService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #courier: Courier;
  #posters: ReturnType<typeof openPosters> | undefined;
  #queueing: Repetition | undefined;

  constructor(private readonly infrastructure: Infrastructure) {
    const { stores, logger } = infrastructure;
    this.#courier = new Courier(stores.deliveries, (delivery, signal) => this.#send(delivery, signal), logger);
  }

  onApplicationBootstrap(): void {
    const { stores, settings, publicUrl, logger } = this.infrastructure;
    this.#queueing = queueNotices({ stores, notices: settings.notices, publicUrl, logger });
    this.#courier.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.#queueing?.stop(), this.#courier.stop()]);
    const posters = await this.#posters;
    posters?.guarded.close();
    posters?.direct.close();
  }

  async #send(delivery: ClaimedDelivery, signal: AbortSignal): Promise<PostOutcome> {
    const { allow, notices } = this.infrastructure.settings;
    const { guarded, direct } = await (this.#posters ??= openPosters(allow.hosts));
    if (delivery.notice === null) return guarded.post(delivery, signal);
    const notice = notices.get(delivery.notice);
    const signed = notice && signNotice(delivery, notice);
    // Not final: during a rolling change of the settings, another scheduler has it.
    return signed ? direct.post(signed, signal) : { kind: 'failed', message: 'The settings have no such notice.' };
  }
}
