import type { Lease } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

// A lease that has expired but not been swept is still its holder's. Runs are locked in id order.
const RENEW_LEASES = {
  name: 'renew-leases',
  text: `
    WITH locked AS MATERIALIZED (
      SELECT id FROM runs WHERE id = ANY($1::uuid[]) ORDER BY id FOR NO KEY UPDATE
    )
    UPDATE runs r
    SET due_at = now() + $4::int * interval '1 millisecond'
    FROM unnest($1::uuid[], $2::text[], $3::int[]) WITH ORDINALITY AS l(id, namespace, epoch, n) JOIN locked USING (id)
    WHERE r.id = l.id AND r.id = ANY($1::uuid[]) AND r.namespace = l.namespace AND r.epoch = l.epoch AND r.state = 'leased'
    RETURNING l.n::int, r.inbox_count AS "inboxCount"`,
};

export async function renewLeases(
  database: Database,
  leases: readonly Lease[],
  leaseMs: number,
): Promise<({ inboxCount: number } | null)[]> {
  const rows = await database.query<{ n: number; inboxCount: number }>(RENEW_LEASES, [
    leases.map((lease) => lease.runId),
    leases.map((lease) => lease.namespace),
    leases.map((lease) => lease.epoch),
    leaseMs,
  ]);
  return inRequestOrder(rows, leases.length);
}
