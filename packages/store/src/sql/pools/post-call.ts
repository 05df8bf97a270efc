import type { RunKey } from '@belay/runtime';
import type { Database } from '../../database.ts';

/** One attempt at a call that travels through a pool. */
export interface PoolCallKey extends RunKey {
  readonly ticket: string;
}

export interface Posted extends PoolCallKey {
  readonly path: string;
  readonly pool: string;
  readonly server: string;
  readonly tool: string;
  /** How far back in the queue it is placed, so that a run with many calls lets other runs' calls in between. */
  readonly queueDelayMs: number;
  /** JSON text: the call's target, and the command to send it. */
  readonly target: string;
  readonly send: string;
  readonly stop: boolean;
  /** With `stop`: the call goes on if a worker has claimed it. */
  readonly unlessSent?: boolean | undefined;
  /** The latest answer to a question that the tool asked, as JSON text. */
  readonly answer: string | null;
}

// Nothing is inserted for a run that has ended. A worker that was paused might post its call long after the run's rows
// were cleaned up.
const POST_CALL = {
  name: 'post-call',
  text: `
    INSERT INTO pool_calls AS c (run_id, namespace, ticket, path, pool, server, tool, rank, target, send, stop, answer, status, root_id, plan_hash, undoing)
    SELECT id, namespace, $3, $4, $5, $6, $7, now() + $8::float8 * interval '1 millisecond', $9, $10, $11, $12,
      (CASE WHEN $11::bool THEN 'withdrawn' ELSE 'waiting' END)::pool_call_status, COALESCE(ancestors[1], id), plan_hash,
      compensation IS NOT DISTINCT FROM 'undoing'
    FROM runs WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND ended_at IS NULL
    ON CONFLICT (run_id, ticket) DO UPDATE SET
      stop = c.stop OR (excluded.stop AND NOT $13::bool),
      answer = COALESCE(excluded.answer, c.answer),
      status = CASE WHEN excluded.stop AND c.status = 'waiting' THEN 'withdrawn' ELSE c.status END
    RETURNING status = 'withdrawn' AS withdrawn`,
};

export async function postCall(database: Database, call: Posted): Promise<boolean> {
  const { runId, namespace, ticket, path, pool, server, tool, queueDelayMs, target, send, stop, answer } = call;
  const values = [
    runId,
    namespace,
    ticket,
    JSON.stringify(path),
    pool,
    server,
    JSON.stringify(tool),
    queueDelayMs,
    target,
    send,
    stop,
    answer,
    call.unlessSent === true,
  ];
  const [row] = await database.query<{ withdrawn: boolean }>(POST_CALL, values);
  return row?.withdrawn ?? true;
}
