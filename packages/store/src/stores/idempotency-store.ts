import type { IdempotencyStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { expireRequests } from '../sql/expire-requests.ts';
import { reserveRequest } from '../sql/reserve-request.ts';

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
    async reply(request) {
      return (await keys.findUnique({ where: { namespace_key: request }, select: { reply: true } }))?.reply ?? null;
    },
  };
}
