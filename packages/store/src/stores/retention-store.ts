import type { RetentionStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { expireGuideSessions } from '../sql/retention/expire-guide-sessions.ts';
import { expirePlans } from '../sql/retention/expire-plans.ts';
import { expireRuns } from '../sql/retention/expire-runs.ts';

export function retentionStore(database: Database): RetentionStore {
  return {
    expireRuns: (ageMs, limit) => expireRuns(database, ageMs, limit),
    expirePlans: (ageMs, limit) => expirePlans(database, ageMs, limit),
    expireGuideSessions: (ageMs, limit) => expireGuideSessions(database, ageMs, limit),
  };
}
