import { Infrastructure } from '@belay/platform';
import { applyRetention, IDEMPOTENCY_KEY_LIFE_MS, type Repetition, repeat } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const EVERY_MS = 60_000;
const BATCH = 1000;

/** Forgets old idempotency keys, pooled calls and handoff tokens, and with `retention` old runs, in small batches. */
@Injectable()
export class HousekeepingService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #loops: Repetition[] = [];

  constructor(private readonly infrastructure: Infrastructure) {}

  onApplicationBootstrap(): void {
    const { stores, settings, logger } = this.infrastructure;
    const forget = (what: string, batch: () => Promise<unknown>) =>
      repeat(`Forgetting old ${what}`, EVERY_MS, logger, async () => (await batch()) === BATCH);
    this.#loops.push(
      forget('idempotency keys', () => stores.idempotency.expire(IDEMPOTENCY_KEY_LIFE_MS, BATCH)),
      forget('pooled calls', () => stores.pools.expire(BATCH)),
      forget('handoff tokens', () => stores.signing.expire()),
    );
    if (settings.retentionMs !== null) this.#loops.push(applyRetention(stores.retention, settings.retentionMs, logger));
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
  }
}
