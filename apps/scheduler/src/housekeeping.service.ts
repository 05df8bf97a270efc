import { Infrastructure } from '@belay/platform';
import { IDEMPOTENCY_KEY_LIFE_MS } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const EVERY_MS = 60_000;
const BATCH = 1000;

/** Forgets old idempotency keys, in small batches, and old handoff tokens. */
@Injectable()
export class HousekeepingService implements OnApplicationBootstrap, OnModuleDestroy {
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(private readonly infrastructure: Infrastructure) {}

  onApplicationBootstrap(): void {
    void this.#tidy();
  }

  onModuleDestroy(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  async #tidy(): Promise<void> {
    const { stores, logger } = this.infrastructure;
    const forgotten = await stores.idempotency.expire(IDEMPOTENCY_KEY_LIFE_MS, BATCH).catch((error) => {
      logger.debug({ reason: messageOf(error) }, 'Old idempotency keys are left for the next round');
    });
    await stores.signing.expire().catch((error) => {
      logger.debug({ reason: messageOf(error) }, 'Old handoff tokens are left for the next round');
    });
    if (!this.#stopped) this.#timer = setTimeout(() => void this.#tidy(), forgotten === BATCH ? 0 : EVERY_MS);
  }
}
