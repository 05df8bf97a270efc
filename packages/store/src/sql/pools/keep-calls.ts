import { type Database, inRequestOrder } from '../../database.ts';
import type { PoolCallKey } from './post-call.ts';

// A call whose run has ended, as when that was failed from outside, is told to stop.
const RENEW_CALLS = {
  name: 'renew-calls',
  text: `
    WITH served AS (
      INSERT INTO pools (name, served_until) SELECT name, now() + $4::int * interval '1 millisecond' FROM unnest($1::text[]) name ORDER BY name
      ON CONFLICT (name) DO UPDATE SET served_until = excluded.served_until
    )
    UPDATE pool_calls c SET due_at = now() + $4::int * interval '1 millisecond'
    FROM unnest($2::uuid[], $3::text[]) WITH ORDINALITY AS k(run_id, ticket, n)
    WHERE c.run_id = k.run_id AND c.ticket = k.ticket AND c.status = 'claimed'
    RETURNING k.n::int, c.stop OR (SELECT ended_at IS NOT NULL FROM runs WHERE id = c.run_id) AS stop, c.answer`,
};

// The row stays, so that posting the call again cannot queue it again, but it keeps none of the user's values.
const FINISH_CALL = {
  name: 'finish-call',
  text: `UPDATE pool_calls SET status = 'ended', send = '', answer = NULL WHERE run_id = $1 AND namespace = $2 AND ticket = $3`,
};

export async function renewCalls(
  database: Database,
  pools: readonly string[],
  calls: readonly PoolCallKey[],
  leaseMs: number,
): Promise<({ stop: boolean; answer: string | null } | null)[]> {
  const values = [pools, calls.map(({ runId }) => runId), calls.map(({ ticket }) => ticket), leaseMs];
  return inRequestOrder(
    await database.query<{ n: number; stop: boolean; answer: string | null }>(RENEW_CALLS, values),
    calls.length,
  );
}

export async function finishCall(database: Database, { runId, namespace, ticket }: PoolCallKey): Promise<void> {
  await database.query(FINISH_CALL, [runId, namespace, ticket]);
}

// It counts as claimed, with no time of claim. If the worker dies before it has told the run, the scheduler finds the
// call, and reports it as never sent.
const WITHDRAW_CALL = {
  name: 'withdraw-call',
  text: `
    UPDATE pool_calls SET status = 'claimed', due_at = now() + $4::int * interval '1 millisecond'
    WHERE run_id = $1 AND namespace = $2 AND ticket = $3 AND status = 'waiting'
    RETURNING 1`,
};

export async function withdrawCall(database: Database, call: PoolCallKey, leaseMs: number): Promise<boolean> {
  return (await database.query(WITHDRAW_CALL, [call.runId, call.namespace, call.ticket, leaseMs])).length > 0;
}
