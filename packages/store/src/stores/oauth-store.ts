import type { OAuthStore, StoredClient, StoredGrant } from '@belay/runtime';
import type { Database } from '../database.ts';
import { recordAudit, valueOfEntry } from '../sql/record-audit.ts';

const MOST_ATTEMPTS_PER_GRANT = 100;

const inMs = (ms: string) => `now() + ${ms}::float8 * interval '1 millisecond'`;
const asMs = (time: string) => `(extract(epoch FROM ${time}) * 1000)::float8`;

const READ_GRANTS = {
  name: 'read-grants',
  text: `
    SELECT ${asMs('now()')} AS now, version, generation, details, secret, wanted_scopes AS "wantedScopes",
      ${asMs('claimed_until')} AS "claimedUntil"
    FROM unnest($1::text[]) WITH ORDINALITY asked(id, n) LEFT JOIN oauth_grants USING (id) ORDER BY n`,
};

// The primary key, or else the row's lock, decides between processes that write at once.
const WRITE_GRANT = {
  name: 'write-grant',
  text: `
    WITH written AS (
      INSERT INTO oauth_grants AS g (id, namespace, server, user_name, generation, version, details, secret, claimed_until)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, ${inMs('$9')})
      ON CONFLICT (id) DO UPDATE SET generation = $5, version = $6, details = $7, secret = $8,
        claimed_until = EXCLUDED.claimed_until, wanted_scopes = CASE WHEN $10 THEN '{}' ELSE g.wanted_scopes END
      WHERE g.version IN ($11, $6)
      RETURNING namespace
    ), audited AS (${recordAudit('$12', 'SELECT namespace, NULL, NULL FROM written')})
    SELECT FROM written`,
};

const EXTEND_CLAIM = {
  name: 'extend-grant-claim',
  text: `UPDATE oauth_grants SET claimed_until = ${inMs('$3')} WHERE id = $1 AND version = $2`,
};

const WANT_SCOPES = {
  name: 'want-scopes',
  text: `
    UPDATE oauth_grants SET wanted_scopes = ARRAY(
      SELECT DISTINCT scope FROM unnest(wanted_scopes || $3::text[]) scope WHERE $3 IS NOT NULL ORDER BY scope
    ) WHERE id = $1 AND generation = $2`,
};

const READ_CLIENT = {
  name: 'read-oauth-client',
  text: `SELECT version, secret, ${asMs('now() - updated_at')} AS "ageMs" FROM oauth_clients WHERE id = $1`,
};

const WRITE_CLIENT = {
  name: 'write-oauth-client',
  text: `
    INSERT INTO oauth_clients AS c (id, version, secret) VALUES ($1, $3, $4)
    ON CONFLICT (id) DO UPDATE SET version = $3, secret = $4, updated_at = now() WHERE c.version IN ($2, $3)
    RETURNING 1`,
};

const DELETE_CLIENT = { name: 'delete-oauth-client', text: 'DELETE FROM oauth_clients WHERE id = $1 AND version = $2' };

const ADD_ATTEMPT = {
  name: 'add-oauth-attempt',
  text: `
    WITH dropped AS (
      DELETE FROM oauth_attempts WHERE id = ANY(
        ARRAY(SELECT id FROM oauth_attempts WHERE expires_at < now() LIMIT 100 FOR UPDATE SKIP LOCKED) ||
        ARRAY(
          SELECT id FROM oauth_attempts WHERE grant_id = $2
          ORDER BY expires_at DESC OFFSET ${MOST_ATTEMPTS_PER_GRANT - 1} FOR UPDATE SKIP LOCKED
        )
      )
    )
    INSERT INTO oauth_attempts (id, grant_id, secret, expires_at) VALUES ($1, $2, $3, ${inMs('$4')})`,
};

const HAS_ATTEMPT = { name: 'has-oauth-attempt', text: 'SELECT FROM oauth_attempts WHERE grant_id = $1 LIMIT 1' };

const TAKE_ATTEMPT = {
  name: 'take-oauth-attempt',
  text: 'DELETE FROM oauth_attempts WHERE id = $1 RETURNING CASE WHEN expires_at > now() THEN secret END AS secret',
};

export function oauthStore(database: Database): OAuthStore {
  return {
    async readGrants(ids) {
      const rows = await database.query<{ now: number } & (StoredGrant | { version: null })>(READ_GRANTS, [ids]);
      return { now: rows[0]?.now ?? Date.now(), grants: rows.map((row) => (row.version === null ? null : row)) };
    },
    async writeGrant({ id, key, generation, version, details, secret, claimMs, clearsWanted, expected, audit }) {
      const row = [id, key.namespace, key.server, key.user, generation, version, details, secret, claimMs ?? null];
      const values = [...row, clearsWanted ?? false, expected, valueOfEntry(audit)];
      return (await database.query(WRITE_GRANT, values)).length > 0;
    },
    async extendClaim(id, version, claimMs) {
      await database.query(EXTEND_CLAIM, [id, version, claimMs]);
    },
    async wantScopes(id, generation, scopes) {
      await database.query(WANT_SCOPES, [id, generation, scopes]);
    },
    readClient: async (id) => (await database.query<StoredClient>(READ_CLIENT, [id]))[0] ?? null,
    writeClient: async (id, expected, version, secret) =>
      (await database.query(WRITE_CLIENT, [id, expected, version, secret])).length > 0,
    async deleteClient(id, version) {
      await database.query(DELETE_CLIENT, [id, version]);
    },
    async addAttempt(id, grantId, secret, lifeMs) {
      await database.query(ADD_ATTEMPT, [id, grantId, secret, lifeMs]);
    },
    hasAttempt: async (grantId) => (await database.query(HAS_ATTEMPT, [grantId])).length > 0,
    takeAttempt: async (id) => (await database.query<{ secret: string | null }>(TAKE_ATTEMPT, [id]))[0]?.secret ?? null,
  };
}
