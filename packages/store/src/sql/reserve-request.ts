import type { RequestKey, Reservation } from '@belay/runtime';
import type { Database } from '../database.ts';

// The primary key decides the race. A loser that waited for the winner's commit cannot see that row yet, and gets none.
const RESERVE_REQUEST = {
  name: 'reserve-request',
  text: `
    WITH acquired AS (
      INSERT INTO idempotency_keys AS k (namespace, key, fingerprint, operation_id, locked_until)
      VALUES ($1, $2, $3, $4, now() + $5::int * interval '1 millisecond')
      ON CONFLICT (namespace, key) DO UPDATE SET locked_until = excluded.locked_until, attempt = k.attempt + 1
      WHERE k.reply IS NULL AND k.locked_until <= now() AND k.fingerprint = excluded.fingerprint
      RETURNING fingerprint, operation_id, reply, attempt
    )
    SELECT fingerprint, operation_id AS "operationId", reply, attempt, true AS acquired FROM acquired
    UNION ALL
    SELECT fingerprint, operation_id, reply, attempt, false FROM idempotency_keys
    WHERE namespace = $1 AND key = $2 AND NOT EXISTS (SELECT FROM acquired)`,
};

export async function reserveRequest(
  database: Database,
  { namespace, key }: RequestKey,
  fingerprint: string,
  operationId: string,
  lockMs: number,
): Promise<Reservation | null> {
  const [row] = await database.query<Reservation>(RESERVE_REQUEST, [namespace, key, fingerprint, operationId, lockMs]);
  return row ?? null;
}
