import { auditEntry, batched, type KeyStore, type StoredKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';
import type { Client } from '../prisma.ts';
import { recordAudit, valueOfEntry } from '../sql/record-audit.ts';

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

// An admin of the default namespace manages the keys of all. Such a change goes in the logs of both namespaces.
const AUDIT = recordAudit('$1', 'SELECT DISTINCT unnest(ARRAY[namespace, $2::text]), NULL::uuid, NULL::text FROM key');

const CREATE_KEY = {
  name: 'create-key',
  text: `
    WITH key AS (
      INSERT INTO api_keys (id, namespace, name, hash, scopes, roles, created_by, created_at)
      VALUES ($3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING RETURNING namespace
    ), audit AS (${AUDIT})
    SELECT FROM key`,
};

const REVOKE_KEY = {
  name: 'revoke-key',
  text: `
    WITH key AS (
      UPDATE api_keys SET revoked_at = now() WHERE id = $3 AND revoked_at IS NULL RETURNING namespace
    ), audit AS (${AUDIT})
    SELECT FROM key`,
};

function describeKey({ id, name, namespace, scopes, roles }: StoredKey) {
  return { key_id: id, name, namespace, scopes, roles };
}

export function keyStore(prisma: Client, database: Database): KeyStore {
  return {
    byHash: batched((hashes: string[]) => readKeys(database, hashes), 1000),
    async create(key, hash, actor) {
      const { id, namespace, name, scopes, roles, createdBy, createdAt } = key;
      const entry = valueOfEntry(auditEntry(actor, 'key.created', id, describeKey(key)));
      const values = [entry, actor.namespace, id, namespace, name, hash, scopes, roles, createdBy, createdAt];
      return (await database.query(CREATE_KEY, values)).length > 0;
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
    async revoke(namespace, id, actor) {
      const key = await prisma.apiKey.findUnique({ where: { id, namespace: namespace ?? undefined } });
      if (!key) return false;
      const entry = valueOfEntry(auditEntry(actor, 'key.revoked', key.id, describeKey(key)));
      return (await database.query(REVOKE_KEY, [entry, actor.namespace, id])).length > 0;
    },
  };
}
