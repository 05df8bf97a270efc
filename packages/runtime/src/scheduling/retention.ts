import { repeat } from '../deliveries/repeater.ts';
import type { Logger } from '../ports/logger.ts';
import type { RetentionStore } from '../ports/retention-store.ts';

const EVERY_MS = 60_000;
const BATCH = 100;
/** A plan is saved again only hourly, and a guide's order holds for half a day, so neither goes sooner than this. */
const DAY_MS = 86_400_000;

/** Removes what is older than `retention`, a small batch at a time. Any number of schedulers may do so. */
export function applyRetention(store: RetentionStore, ageMs: number, logger: Logger): { stop(): Promise<void> } {
  return repeat('Removing old runs', Math.min(ageMs, EVERY_MS), logger, async () => {
    const runs = await store.expireRuns(ageMs, BATCH);
    const plans = await store.expirePlans(ageMs + DAY_MS, BATCH);
    const sessions = await store.expireGuideSessions(Math.max(ageMs, DAY_MS), BATCH);
    if (runs > 0) logger.debug({ runs }, 'Old runs were removed');
    return runs + plans + sessions > 0;
  });
}
