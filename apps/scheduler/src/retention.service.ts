import {
  AuditStore,
  IDEMPOTENCY_KEY_LIFE_MS,
  IdempotencyStore,
  Logger,
  type Repetition,
  repeat,
  SigningStore,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { AnswerLinkStore, PoolStore, RetentionStore } from '@belay/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const EVERY_MS = 60_000;
const ROWS_PER_BATCH = 1000;
const RUNS_PER_BATCH = 100;
/**
 * Plans and guide sessions are kept for at least a day. A plan in use is marked as such only once an hour, and a
 * session lasts half a day.
 */
const DAY_MS = 86_400_000;

/**
 * Deletes old idempotency keys, pooled calls, handoff tokens and mailed links, and with the `retention` setting old runs too. It
 * works in small batches, and any number of schedulers may do so at once.
 */
@Injectable()
export class RetentionService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #loops: Repetition[] = [];

  constructor(
    private readonly settings: Settings,
    private readonly store: RetentionStore,
    private readonly idempotency: IdempotencyStore,
    private readonly pools: PoolStore,
    private readonly signing: SigningStore,
    private readonly audit: AuditStore,
    private readonly links: AnswerLinkStore,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const forget = (what: string, batch: () => Promise<unknown>) =>
      repeat(`Forgetting old ${what}`, EVERY_MS, this.logger, async () => (await batch()) === ROWS_PER_BATCH);
    this.#loops.push(
      forget('idempotency keys', () => this.idempotency.expire(IDEMPOTENCY_KEY_LIFE_MS, ROWS_PER_BATCH)),
      forget('pooled calls', () => this.pools.expire(ROWS_PER_BATCH)),
      forget('handoff tokens', () => this.signing.expire()),
      forget('mailed links', () => this.links.expire(ROWS_PER_BATCH)),
    );
    const auditMs = this.settings.auditRetentionMs;
    if (auditMs !== null) this.#loops.push(forget('audit entries', () => this.audit.expire(auditMs, ROWS_PER_BATCH)));
    const ageMs = this.settings.retentionMs;
    if (ageMs === null) return;
    const everyMs = Math.min(ageMs / 10, EVERY_MS);
    this.#loops.push(repeat('Removing old runs', everyMs, this.logger, (stopping) => this.#removeOld(ageMs, stopping)));
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
  }

  async #removeOld(ageMs: number, stopping: AbortSignal): Promise<false> {
    const began = performance.now();
    // The cut-off time stays fixed during a pass, or on a busy installation the pass would never end.
    const drain = async (what: keyof RetentionStore, olderThanMs: number) => {
      let count = 1;
      while (count > 0 && !stopping.aborted)
        count = await this.store[what](olderThanMs + performance.now() - began, RUNS_PER_BATCH);
    };
    // Runs go first, since the check of whether a plan is still used has to read the old runs that are left.
    await drain('expireRuns', ageMs);
    await drain('expireThreads', ageMs);
    await drain('expirePlans', ageMs + DAY_MS);
    await drain('expireGuideSessions', Math.max(ageMs, DAY_MS));
    // Forgetting such a call lets a repeat have a second effect, so a short retention does not hasten it.
    await drain('expireToolCalls', Math.max(ageMs, 365 * DAY_MS));
    return false;
  }
}
