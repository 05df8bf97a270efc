import type { SigningStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';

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
    async retire() {
      await prisma.signingKey.updateMany({ where: inUse, data: { privateKey: null } });
    },
    useToken: async (hash, rememberMs) => (await database.query(USE_TOKEN, [hash, rememberMs])).length > 0,
    async expire() {
      await database.query(EXPIRE, []);
    },
  };
}
