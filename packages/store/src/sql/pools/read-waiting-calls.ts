import type { Database } from '../../database.ts';
import type { PoolCallKey } from './post-call.ts';

/** The next call of one namespace to one tool. */
export interface WaitingCall extends PoolCallKey {
  readonly path: string;
  readonly server: string;
  readonly tool: string;
  readonly target: string;
  readonly planHash: string;
}

const FIRST = (after: string) => `
  SELECT run_id, namespace, ticket, path, server, tool, target, plan_hash FROM pool_calls c
  WHERE status = 'waiting' AND server = $1 AND ($2::uuid[] IS NULL OR root_id = ANY($2::uuid[])) ${after}
    AND (SELECT ended_at IS NULL AND (status <> 'cancelling' OR c.undoing) FROM runs WHERE id = c.run_id)
  ORDER BY namespace, tool, rank LIMIT 1`;

// It skips through the index from one namespace and tool to the next, so a long queue costs no more than a short one.
const READ_WAITING_CALLS = {
  name: 'read-waiting-calls',
  text: `
    WITH RECURSIVE heads AS (
      (${FIRST('')})
      UNION ALL
      SELECT next.* FROM heads h CROSS JOIN LATERAL (${FIRST('AND (namespace, tool) > (h.namespace, h.tool)')}) next
    )
    SELECT run_id AS "runId", namespace, ticket, path, server, tool, target, plan_hash AS "planHash" FROM heads`,
};

export async function readWaitingCalls(
  database: Database,
  server: string,
  roots: readonly string[] | null,
): Promise<WaitingCall[]> {
  const rows = await database.query<WaitingCall>(READ_WAITING_CALLS, [server, roots]);
  return rows.map((row) =>
    Object.assign(row, { path: String(JSON.parse(row.path)), tool: String(JSON.parse(row.tool)) }),
  );
}
