import { auditEntry, DEFAULT_NAMESPACE, type SigningStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { recordAudit, valueOfEntry } from '../sql/record-audit.ts';

// Every replica goes by the database's clock.
const PUBLISH_KEY = {
  name: 'publish-signing-key',
  text: `
    INSERT INTO signing_keys (id, public_key, published_until) VALUES ($1, $2, now() + $3::float8 * interval '1 millisecond')
    ON CONFLICT (id) DO UPDATE SET published_until = EXCLUDED.published_until`,
};
const READ_PUBLISHED = {
  name: 'read-signing-keys',
  text: 'SELECT public_key AS key FROM signing_keys WHERE published_until > now() ORDER BY published_until DESC',
};
// The insert reads from the update, so that the old key has left the unique index before the new one enters it.
const REPLACE_KEY = {
  name: 'replace-signing-key',
  text: `
    WITH retired AS (
      UPDATE signing_keys SET private_key = NULL WHERE private_key IS NOT NULL RETURNING 1
    ), added AS (
      INSERT INTO signing_keys (id, public_key, private_key) SELECT $1, $2, $3 FROM (SELECT count(*) FROM retired) done
      ON CONFLICT DO NOTHING RETURNING 1
    ) ${recordAudit('$4', `SELECT '${DEFAULT_NAMESPACE}', NULL, NULL FROM added`)}`,
};

const USE_TOKEN = {
  name: 'use-token',
  text: `
    INSERT INTO used_tokens (hash, expires_at) VALUES ($1, now() + $2::float8 * interval '1 millisecond')
    ON CONFLICT DO NOTHING RETURNING 1`,
};
const EXPIRE = {
  name: 'expire-signing',
  text: `
    WITH keys AS (DELETE FROM signing_keys WHERE private_key IS NULL AND published_until < now())
    DELETE FROM used_tokens WHERE hash = ANY(ARRAY(
      SELECT hash FROM used_tokens WHERE expires_at < now() FOR UPDATE SKIP LOCKED
    ))`,
};

export function signingStore(prisma: Client, database: Database): SigningStore {
  const inUse = { privateKey: { not: null } };
  return {
    async current(candidate) {
      for (;;) {
        const key = await prisma.signingKey.findFirst({ where: inUse });
        if (key?.privateKey) return { ...key, privateKey: key.privateKey };
        // A unique index lets one row have a private key, so replicas that race end up with the same one.
        await prisma.signingKey.createMany({ data: candidate, skipDuplicates: true });
      }
    },
    async publish(id, publicKey, forMs) {
      await database.query(PUBLISH_KEY, [id, publicKey, forMs]);
    },
    published: async () => (await database.query<{ key: string }>(READ_PUBLISHED, [])).map((row) => row.key),
    async replace({ id, publicKey, privateKey }, actor) {
      const entry = valueOfEntry(auditEntry(actor, 'signing_key.rotated', id));
      await database.query(REPLACE_KEY, [id, publicKey, privateKey, entry]);
    },
    useToken: async (hash, rememberMs) => (await database.query(USE_TOKEN, [hash, rememberMs])).length > 0,
    async expire() {
      await database.query(EXPIRE, []);
    },
  };
}
