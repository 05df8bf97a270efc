import { type IdempotencyStore, type RequestKey, type Reservation, SMALL_BYTES } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { readReply } from '../sql/read-payloads.ts';

// The primary key decides between concurrent requests. A loser that waited for the winner's commit cannot see the
// winner's row in the same statement, so it gets no row and must ask again. A large reply is left for a read of its own.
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
    SELECT fingerprint, operation_id AS "operationId", reply, attempt, true AS acquired, false AS large FROM acquired
    UNION ALL
    SELECT fingerprint, operation_id, CASE WHEN NOT large THEN reply END, attempt, false, large
    FROM idempotency_keys, LATERAL (SELECT octet_length(reply) > ${SMALL_BYTES} AS large) size
    WHERE namespace = $1 AND key = $2 AND NOT EXISTS (SELECT FROM acquired)`,
};

async function reserveRequest(
  database: Database,
  { namespace, key }: RequestKey,
  fingerprint: string,
  operationId: string,
  lockMs: number,
): Promise<Reservation | null> {
  const [row] = await database.query<Reservation & { large: boolean | null }>(RESERVE_REQUEST, [
    namespace,
    key,
    fingerprint,
    operationId,
    lockMs,
  ]);
  if (!row) return null;
  const { large, ...reservation } = row;
  return large ? { ...reservation, reply: await readReply(database, { namespace, key }) } : reservation;
}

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

async function expireRequests(database: Database, ageMs: number, limit: number): Promise<number> {
  return (await database.query(EXPIRE_REQUESTS, [ageMs, limit])).length;
}

export function idempotencyStore(prisma: Client, database: Database): IdempotencyStore {
  const keys = prisma.idempotencyKey;
  return {
    reserve: (...reservation) => reserveRequest(database, ...reservation),
    expire: (ageMs, limit) => expireRequests(database, ageMs, limit),
    async finish({ namespace, key, operationId }, reply) {
      const operation = { namespace, key, operationId };
      const { count } = await keys.updateMany({ where: { ...operation, reply: null }, data: { reply } });
      return count > 0 ? reply : ((await keys.findFirst({ where: operation, select: { reply: true } }))?.reply ?? null);
    },
    async unlock(lock) {
      await keys.updateMany({ where: lock, data: { lockedUntil: new Date(0) } });
    },
    async cancel(lock) {
      return (await keys.deleteMany({ where: { ...lock, reply: null } })).count > 0;
    },
    reply: (request) => readReply(database, request),
  };
}
