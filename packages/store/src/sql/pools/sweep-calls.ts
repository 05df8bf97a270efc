import type { Database } from '../../database.ts';
import type { PoolCallKey } from './post-call.ts';

export interface StuckCall extends PoolCallKey {
  readonly path: string;
  readonly pool: string;
  readonly wasClaimed: boolean;
  /** Null for a call that nobody has claimed. */
  readonly annotatedSafe: boolean | null;
}

// Like the sweep of runs, these serve all namespaces, and each row carries its own.
const COLUMNS = `run_id AS "runId", namespace, ticket, path, pool, annotated_safe AS "annotatedSafe",
  claimed_at IS NOT NULL AS "wasClaimed"`;

const ABANDONED_CALLS = {
  name: 'abandoned-calls',
  text: `SELECT ${COLUMNS} FROM pool_calls WHERE status = 'claimed' AND due_at <= now() AND ($1::uuid IS NULL OR root_id = $1::uuid) LIMIT 1000`,
};

const UNSERVED_CALLS = {
  name: 'unserved-calls',
  text: `
    UPDATE pool_calls SET warned = true WHERE (run_id, ticket) IN (
      SELECT run_id, ticket FROM pool_calls
      WHERE status = 'waiting' AND NOT warned AND ($2::uuid IS NULL OR root_id = $2::uuid)
        AND pool = ANY(ARRAY(SELECT unnest($1::text[]) EXCEPT SELECT name FROM pools WHERE served_until > now()))
      LIMIT 200 FOR NO KEY UPDATE SKIP LOCKED
    )
    RETURNING ${COLUMNS}`,
};

// Deletes calls older than a day, the longest window of a rate limit. Each tool's latest claim is kept, since the next
// claim's number follows from it.
const EXPIRE_CALLS = {
  name: 'expire-calls',
  text: `
    DELETE FROM pool_calls WHERE (run_id, ticket) IN (
      SELECT run_id, ticket FROM pool_calls c
      WHERE created_at < now() - interval '1 day' AND COALESCE(claimed_at, created_at) < now() - interval '1 day' AND status <> 'claimed'
        AND NOT EXISTS (SELECT FROM runs WHERE id = c.run_id AND ended_at IS NULL)
        AND (tool_turn IS NULL OR EXISTS (SELECT FROM pool_calls WHERE server = c.server AND tool = c.tool AND tool_turn > c.tool_turn))
      LIMIT $1 FOR UPDATE SKIP LOCKED
    )
    RETURNING 1`,
};

const withPaths = (rows: StuckCall[]) => rows.map((row) => Object.assign(row, { path: String(JSON.parse(row.path)) }));

export async function abandonedCalls(database: Database, rootId: string | undefined): Promise<StuckCall[]> {
  return withPaths(await database.query<StuckCall>(ABANDONED_CALLS, [rootId]));
}

export async function unservedCalls(
  database: Database,
  pools: readonly string[],
  rootId: string | undefined,
): Promise<StuckCall[]> {
  return withPaths(await database.query<StuckCall>(UNSERVED_CALLS, [pools, rootId]));
}

export async function expireCalls(database: Database, limit: number): Promise<number> {
  return (await database.query(EXPIRE_CALLS, [limit])).length;
}
