import type { ItemKind } from '@belay/engine';
import type { Database } from '../database.ts';

/** What waits in the whole installation, in all namespaces. */
export interface Backlog {
  readonly readyRuns: number;
  readonly leasedRuns: number;
  /** How long ago the oldest timer or expired lease should have been swept. */
  readonly overdueSeconds: number;
  readonly deliveries: number;
  readonly storedEvents: number;
  /** Every kind, even with no item open. */
  readonly openItems: readonly { readonly kind: ItemKind; readonly count: number; readonly oldestSeconds: number }[];
  readonly waitingCalls: readonly { readonly pool: string; readonly count: number }[];
}

// It reads only unfinished work, so its cost does not grow with the history. The index of work items starts with the
// namespace, so the query skips from one namespace to the next.
const READ_BACKLOG = {
  name: 'read-backlog',
  text: `
    WITH RECURSIVE namespaces(name) AS (
      SELECT min(namespace) FROM work_items
      UNION ALL
      SELECT (SELECT min(namespace) FROM work_items WHERE namespace > name) FROM namespaces WHERE name IS NOT NULL
    ), open AS (
      SELECT i.* FROM namespaces, LATERAL (
        SELECT kind, count(*) AS count, min(created_at) AS oldest FROM work_items
        WHERE namespace = name AND status = 'open' GROUP BY kind
      ) i
    )
    SELECT
      (SELECT count(*)::int FROM runs WHERE state = 'ready' AND due_at IS NOT NULL) AS "readyRuns",
      (SELECT count(*)::int FROM runs WHERE state = 'leased' AND due_at IS NOT NULL) AS "leasedRuns",
      GREATEST(0, extract(epoch FROM now() - LEAST(
        (SELECT min(due_at) FROM runs WHERE state = 'parked'), (SELECT min(due_at) FROM runs WHERE state = 'leased')
      )))::float8 AS "overdueSeconds",
      (SELECT count(*)::int FROM deliveries) + (SELECT count(*)::int FROM message_entries) AS deliveries,
      (SELECT COALESCE(sum(stored), 0)::int FROM event_counters) AS "storedEvents",
      (SELECT json_agg(k) FROM (
        SELECT kind, COALESCE(sum(count), 0) AS count, COALESCE(extract(epoch FROM now() - min(oldest)), 0) AS "oldestSeconds"
        FROM unnest(enum_range(NULL::work_item_kind)) kind LEFT JOIN open USING (kind) GROUP BY kind
      ) k) AS "openItems",
      (SELECT COALESCE(json_agg(p), '[]') FROM (
        SELECT pool, count(*) AS count FROM pool_calls WHERE status = 'waiting' GROUP BY pool
      ) p) AS "waitingCalls"`,
};

export class BacklogStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  async read(): Promise<Backlog> {
    const [backlog] = await this.#database.query<Backlog>(READ_BACKLOG, []);
    if (!backlog) throw new Error('The backlog query gave no row.');
    return backlog;
  }
}
