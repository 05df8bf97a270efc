import { Infrastructure } from '@belay/platform';
import { applyRetention, IDEMPOTENCY_KEY_LIFE_MS } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const EVERY_MS = 60_000;
const BATCH = 1000;

/** Forgets old idempotency keys, pooled calls and handoff tokens, and with `retention` old runs, in small batches. */
@Injectable()
export class HousekeepingService implements OnApplicationBootstrap, OnModuleDestroy {
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;
  #retention: { stop(): Promise<void> } | undefined;

  constructor(private readonly infrastructure: Infrastructure) {}

  onApplicationBootstrap(): void {
    const { stores, settings, logger } = this.infrastructure;
    if (settings.retentionMs !== null) this.#retention = applyRetention(stores.retention, settings.retentionMs, logger);
    void this.#tidy();
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#retention?.stop();
  }

  async #tidy(): Promise<void> {
    const { stores, logger } = this.infrastructure;
    const attempt = (what: string, forget: Promise<unknown>) =>
      forget.catch((error) => logger.debug({ reason: messageOf(error) }, `Old ${what} are left for the next round`));
    const counts = [
      await attempt('idempotency keys', stores.idempotency.expire(IDEMPOTENCY_KEY_LIFE_MS, BATCH)),
      await attempt('pooled calls', stores.pools.expire(BATCH)),
      await attempt('handoff tokens', stores.signing.expire()),
    ];
    if (!this.#stopped) this.#timer = setTimeout(() => void this.#tidy(), counts.includes(BATCH) ? 0 : EVERY_MS);
  }
}
