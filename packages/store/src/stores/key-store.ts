import { batched, type KeyStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { readKeys } from '../sql/read-keys.ts';

export function keyStore(prisma: Client, database: Database): KeyStore {
  return {
    byHash: batched((hashes: string[]) => readKeys(database, hashes), 1000),
    async create(key, hash) {
      const data = { ...key, scopes: [...key.scopes], roles: [...key.roles], hash };
      return (await prisma.apiKey.createMany({ data, skipDuplicates: true })).count > 0;
    },
    find: (namespace, id) =>
      prisma.apiKey.findUnique({ where: { id, namespace: namespace ?? undefined }, omit: { hash: true } }),
    list: (namespace, { after, limit }) =>
      prisma.apiKey.findMany({
        where: { namespace: namespace ?? undefined, revokedAt: null, id: { gt: after } },
        omit: { hash: true },
        orderBy: { id: 'asc' },
        take: limit,
      }),
    async revoke(namespace, id) {
      const where = { id, namespace: namespace ?? undefined, revokedAt: null };
      return (await prisma.apiKey.updateMany({ where, data: { revokedAt: new Date() } })).count > 0;
    },
  };
}
