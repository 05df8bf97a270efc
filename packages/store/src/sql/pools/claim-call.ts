import type { CallLimits } from '@belay/runtime';
import pg from 'pg';
import type { Database } from '../../database.ts';
import type { WaitingCall } from './read-waiting-calls.ts';

export interface Claiming {
  readonly server: CallLimits;
  readonly tool: CallLimits;
  /** Other namespaces may call the server too, so this one must leave a tenth of each `maxConcurrent`. */
  readonly isShared: boolean;
  readonly annotatedSafe: boolean;
  readonly leaseMs: number;
}

const UNIQUE_VIOLATION = '23505';

/** The places that this namespace cannot have: those in use, or else its own and those that it must leave. */
const TAKEN = (limit: string, calls: string) => `(
  SELECT GREATEST(count(*), count(*) FILTER (WHERE namespace = $2) + CASE WHEN $14::boolean THEN ${limit}::int / 10 ELSE 0 END)
  FROM pool_calls WHERE status = 'claimed' AND ${calls})`;

/**
 * Each claim takes the next number, its turn, for the server and for the tool, and a unique index rejects a duplicate.
 * So a claim that commits has seen all earlier claims, and can only overestimate the calls in flight. This enforces the
 * limits without a lock, which a paused process could keep. Under a rate of N calls, a claim succeeds only once the Nth
 * claim before it is older than the window.
 */
const CLAIM_CALL = {
  name: 'claim-call',
  text: `
    UPDATE pool_calls c SET status = 'claimed', claimed_at = clock_timestamp(), due_at = now() + $6::int * interval '1 millisecond',
      server_turn = last.server_turn + 1, tool_turn = last.tool_turn + 1, annotated_safe = $7
    FROM (
      SELECT (SELECT COALESCE(max(server_turn), 0) FROM pool_calls WHERE server = $4) AS server_turn,
        (SELECT COALESCE(max(tool_turn), 0) FROM pool_calls WHERE server = $4 AND tool = $5) AS tool_turn
    ) last
    WHERE c.run_id = $1 AND c.namespace = $2 AND c.ticket = $3 AND c.status = 'waiting'
      AND (SELECT ended_at IS NULL AND (status <> 'cancelling' OR c.undoing) FROM runs WHERE id = $1)
      AND ($8::int IS NULL OR $8::int > ${TAKEN('$8', 'server = $4')})
      AND ($9::int IS NULL OR $9::int > ${TAKEN('$9', 'server = $4 AND tool = $5')})
      AND NOT EXISTS (
        SELECT FROM pool_calls WHERE server = $4 AND server_turn = last.server_turn + 1 - $10::int
          AND claimed_at > now() - $11::float8 * interval '1 millisecond')
      AND NOT EXISTS (
        SELECT FROM pool_calls WHERE server = $4 AND tool = $5 AND tool_turn = last.tool_turn + 1 - $12::int
          AND claimed_at > now() - $13::float8 * interval '1 millisecond')
    RETURNING c.send`,
};

export async function claimCall(
  database: Database,
  call: WaitingCall,
  { server, tool, isShared, annotatedSafe, leaseMs }: Claiming,
): Promise<string | null> {
  const limits = [
    server.maxConcurrent,
    tool.maxConcurrent,
    server.rate?.calls,
    server.rate?.perMs,
    tool.rate?.calls,
    tool.rate?.perMs,
  ];
  const values = [
    call.runId,
    call.namespace,
    call.ticket,
    call.server,
    JSON.stringify(call.tool),
    leaseMs,
    annotatedSafe,
    ...limits,
    isShared,
  ];
  try {
    return (await database.query<{ send: string }>(CLAIM_CALL, values))[0]?.send ?? null;
  } catch (error) {
    if (error instanceof pg.DatabaseError && error.code === UNIQUE_VIOLATION) return null;
    throw error;
  }
}
