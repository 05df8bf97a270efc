import type { Logger } from '../ports/logger.ts';
import type { RetentionStore } from '../ports/retention-store.ts';
import { type Repetition, repeat } from '../repeat.ts';

const EVERY_MS = 60_000;
const BATCH = 100;
/** A plan is saved again only hourly, and a guide's order holds for half a day, so neither goes sooner than this. */
const DAY_MS = 86_400_000;

/** Removes what is older than `retention`, a small batch at a time. Any number of schedulers may do so. */
export function applyRetention(store: RetentionStore, ageMs: number, logger: Logger): Repetition {
  return repeat('Removing old runs', Math.min(ageMs / 10, EVERY_MS), logger, async (stopping) => {
    const began = performance.now();
    // The cut-off stays where it was, or a busy installation would never get to the end of a pass.
    const drain = async (expire: RetentionStore['expireRuns'], olderThanMs: number) => {
      let count = 1;
      while (count > 0 && !stopping.aborted) count = await expire(olderThanMs + performance.now() - began, BATCH);
    };
    // Runs come first: a plan's check reads the old runs that are left.
    await drain(store.expireRuns, ageMs);
    await drain(store.expirePlans, ageMs + DAY_MS);
    await drain(store.expireGuideSessions, Math.max(ageMs, DAY_MS));
    return false;
  });
}
