import type { Database } from '../database.ts';

// Housekeeping across namespaces, by database time. It skips locked rows, so any number of schedulers can run it.
// A request that is being carried out right now keeps its key.
const EXPIRE_REQUESTS = {
  name: 'expire-requests',
  text: `
    DELETE FROM idempotency_keys WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM idempotency_keys WHERE created_at < now() - $1::float8 * interval '1 millisecond'
        AND (reply IS NOT NULL OR locked_until <= now())
      LIMIT $2 FOR UPDATE SKIP LOCKED
    ))
    RETURNING 1`,
};

export async function expireRequests(database: Database, ageMs: number, limit: number): Promise<number> {
  return (await database.query(EXPIRE_REQUESTS, [ageMs, limit])).length;
}
