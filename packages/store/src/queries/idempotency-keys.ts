import type { IdempotencyStore } from '@belay/runtime';
import type { Client } from '../prisma.ts';

export function idempotencyQueries(prisma: Client): Omit<IdempotencyStore, 'reserve' | 'expire'> {
  const keys = prisma.idempotencyKey;
  return {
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
