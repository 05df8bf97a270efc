import type { Database } from '../database.ts';
import { expireGuideSessions } from '../sql/retention/expire-guide-sessions.ts';
import { expirePlans } from '../sql/retention/expire-plans.ts';
import { expireRuns } from '../sql/retention/expire-runs.ts';

/** Each method removes one batch of what is older than `ageMs`, in all namespaces, and gives how many it dealt with. */
export class RetentionStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Ended runs, with all that belongs to them. A run goes together with its children and its retries, and they count as one. */
  expireRuns(ageMs: number, limit: number): Promise<number> {
    return expireRuns(this.#database, ageMs, limit);
  }

  /** Plans that no run and no revision uses. A plan still in use is counted too, and is skipped for the next `ageMs`. */
  expirePlans(ageMs: number, limit: number): Promise<number> {
    return expirePlans(this.#database, ageMs, limit);
  }

  /** Guide sessions none of whose calls still has its run. */
  expireGuideSessions(ageMs: number, limit: number): Promise<number> {
    return expireGuideSessions(this.#database, ageMs, limit);
  }
}
