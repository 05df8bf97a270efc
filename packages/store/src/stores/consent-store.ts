import { hash } from 'node:crypto';
import type { AwaitedGrant, ConsentStore, StoredLogin, Visit } from '@belay/runtime';
import type { Database } from '../database.ts';
import { NIL_UUID } from '../sql/list-runs.ts';

const IS_WAITING = 'consent_link IS NOT NULL AND completed_at IS NULL';

const AWAITED = {
  name: 'read-awaited-consents',
  text: `
    SELECT namespace, consent_server AS server, consent_user AS "user", min(consent_generation) AS generation
    FROM work_items WHERE ${IS_WAITING} GROUP BY 1, 2, 3`,
};

const SATISFIED = {
  name: 'read-satisfied-items',
  text: `
    WITH waiting AS MATERIALIZED (
      SELECT id FROM work_items
      WHERE ${IS_WAITING} AND namespace = $1 AND consent_server = $2 AND consent_user IS NOT DISTINCT FROM $3
        AND consent_generation < $4
    )
    SELECT id FROM waiting WHERE id > $5 ORDER BY id LIMIT $6`,
};

const HAS_OLDER = `EXISTS (
  SELECT FROM work_items
  WHERE ${IS_WAITING} AND namespace = own.namespace AND consent_server = own.consent_server
    AND consent_user IS NOT DISTINCT FROM own.consent_user AND consent_generation = own.consent_generation
    AND (created_at, id) < (own.created_at, own.id)
)`;

// The row is written only if its mark changes, since a write puts the item's notice off by a round.
const PUT_OFF = {
  name: 'put-off-consent-notice',
  text: `
    WITH found AS (SELECT ${HAS_OLDER} AS untold FROM work_items own WHERE id = $1), marked AS (
      UPDATE work_items SET consent_untold = untold FROM found WHERE id = $1 AND COALESCE(consent_untold, false) <> untold
    )
    SELECT FROM found WHERE untold`,
};

// An item whose consent has been given is about to be answered, and needs no notice.
const NOTICE_NEXT = {
  name: 'notice-next-consent-items',
  text: `
    WITH oldest AS MATERIALIZED (
      SELECT DISTINCT ON (namespace, consent_server, consent_user, consent_generation)
        id, namespace, consent_server, consent_user, consent_generation, consent_untold
      FROM work_items WHERE ${IS_WAITING}
      ORDER BY namespace, consent_server, consent_user, consent_generation, created_at, id
    )
    UPDATE work_items SET noticed = false, consent_untold = false WHERE id = ANY(ARRAY(
      SELECT id FROM work_items WHERE consent_untold AND id = ANY(ARRAY(
        SELECT id FROM oldest WHERE consent_untold AND NOT EXISTS (
          SELECT FROM oauth_grants
          WHERE namespace = oldest.namespace AND server = consent_server AND user_name IS NOT DISTINCT FROM consent_user
            AND generation > consent_generation
        )
      )) FOR NO KEY UPDATE SKIP LOCKED
    ))`,
};

const FIND_ITEM = {
  name: 'find-consent-item',
  text: `
    SELECT namespace, id FROM work_items WHERE consent_link = $1
    UNION ALL
    SELECT namespace, id FROM work_items WHERE id = $2 AND consent_link IS NOT NULL`,
};

const LOGIN = `
  id, link, namespace, server, user_id AS "user", generation, created_by AS "createdBy",
  created_by_id AS "createdById", failure, expires_at AS "expiresAt", expires_at <= now() AS "isExpired"`;

/** Whoever adds a row removes some old ones. An expired login is kept for a day, so that its page can say so. */
const removingOld = (table: string, key: string) => `
  WITH removed AS (
    DELETE FROM ${table} WHERE ${key} = ANY(ARRAY(
      SELECT ${key} FROM ${table} WHERE expires_at < now() - interval '1 day' LIMIT 100 FOR UPDATE SKIP LOCKED
    ))
  )`;

const ADD_LOGIN = {
  name: 'add-consent-login',
  text: `${removingOld('consent_logins', 'id')}
    INSERT INTO consent_logins (id, link, namespace, server, user_id, generation, created_by, created_by_id, expires_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, now() + $9::float8 * interval '1 millisecond')
    RETURNING ${LOGIN}`,
};

const FIND_LOGIN = {
  name: 'find-consent-login',
  text: `SELECT ${LOGIN} FROM consent_logins WHERE id = $1 OR link = $2`,
};

const NOTE_FAILURE = { name: 'note-login-failure', text: 'UPDATE consent_logins SET failure = $2 WHERE link = $1' };

const ADD_VISIT = {
  name: 'add-consent-visit',
  text: `${removingOld('consent_visits', 'state_hash')}
    INSERT INTO consent_visits (state_hash, link, browser, expires_at)
    VALUES ($1, $2, $3, now() + $4::float8 * interval '1 millisecond')`,
};

const TAKE_VISIT = {
  name: 'take-consent-visit',
  text: 'DELETE FROM consent_visits WHERE state_hash = $1 AND expires_at > now() RETURNING link, browser',
};

export function consentStore(database: Database): ConsentStore {
  return {
    awaited: () => database.query<AwaitedGrant>(AWAITED, []),
    async itemsSatisfiedBy({ namespace, server, user, generation }, after, limit) {
      const values = [namespace, server, user, generation, after ?? NIL_UUID, limit];
      return (await database.query<{ id: string }>(SATISFIED, values)).map(({ id }) => id);
    },
    putOffNotice: async (itemId) => (await database.query(PUT_OFF, [itemId])).length > 0,
    async noticeNextItems() {
      await database.query(NOTICE_NEXT, []);
    },
    async findItem(link) {
      const values = link.includes('-') ? [null, link] : [link, null];
      return (await database.query<{ namespace: string; id: string }>(FIND_ITEM, values))[0];
    },

    async addLogin({ id, link, namespace, server, user, generation, createdBy, createdById }, lifeMs) {
      const values = [id, link, namespace, server, user, generation, createdBy, createdById, lifeMs];
      return (await database.query<StoredLogin>(ADD_LOGIN, values))[0];
    },
    findLogin: async (by) =>
      (await database.query<StoredLogin>(FIND_LOGIN, 'id' in by ? [by.id, null] : [null, by.link]))[0],
    async noteFailure(link, failure) {
      await database.query(NOTE_FAILURE, [link, failure?.replaceAll('\0', '') ?? null]);
    },

    async addVisit(state, { link, browser }, lifeMs) {
      await database.query(ADD_VISIT, [hash('sha256', state), link, browser, lifeMs]);
    },
    takeVisit: async (state) => (await database.query<Visit>(TAKE_VISIT, [hash('sha256', state)]))[0],
  };
}
