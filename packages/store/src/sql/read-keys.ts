import type { StoredKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

// This is how a request gets its namespace. It runs for each one, so a revoked key stops working on every replica at once.
const READ_KEYS = {
  name: 'read-keys',
  text: `
    SELECT h.n::int, k.id, k.namespace, k.name, k.scopes, k.roles, k.created_by AS "createdBy", k.created_at AS "createdAt"
    FROM unnest($1::text[]) WITH ORDINALITY AS h(hash, n) JOIN api_keys k USING (hash)
    WHERE k.hash = ANY($1::text[]) AND k.revoked_at IS NULL`,
};

export async function readKeys(database: Database, hashes: readonly string[]): Promise<(StoredKey | null)[]> {
  return inRequestOrder(await database.query<StoredKey & { n: number }>(READ_KEYS, [hashes]), hashes.length);
}
