import { batched, type KeyStore, type StoredKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';
import type { Client } from '../prisma.ts';

// Keys are looked up on every request and never cached, so a revoked key stops working on every replica at once.
const READ_KEYS = {
  name: 'read-keys',
  text: `
    SELECT h.n::int, k.id, k.namespace, k.name, k.scopes, k.roles, k.created_by AS "createdBy", k.created_at AS "createdAt"
    FROM unnest($1::text[]) WITH ORDINALITY AS h(hash, n) JOIN api_keys k USING (hash)
    WHERE k.hash = ANY($1::text[]) AND k.revoked_at IS NULL`,
};

async function readKeys(database: Database, hashes: readonly string[]): Promise<(StoredKey | null)[]> {
  return inRequestOrder(await database.query<StoredKey & { n: number }>(READ_KEYS, [hashes]), hashes.length);
}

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
