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
    async finish(request, reply) {
      await keys.updateMany({ where: { ...request, reply: null }, data: { reply } });
    },
    async unlock(request) {
      await keys.updateMany({ where: request, data: { lockedUntil: new Date(0) } });
    },
    async cancel(request) {
      await keys.deleteMany({ where: { ...request, reply: null } });
    },
    async reply(request) {
      return (await keys.findUnique({ where: { namespace_key: request }, select: { reply: true } }))?.reply ?? null;
    },
  };
}
