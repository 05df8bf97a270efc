/**
 * No event is lost to a race with a wait, because each side commits before it reads. A worker opens the wait and then
 * looks for events; a sender stores the event and then looks for waits. So at least one of them sees the other. A
 * sender that dies in between leaves the event's `due_at` set, and a scheduler takes over.
 */
import { hash } from 'node:crypto';
import type { FoundEvent, LookForEvent } from '@belay/engine';
import type { EventHead, EventStore, OpenWait, RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';
import { NIL_UUID } from '../sql/list-runs.ts';

const STORE_EVENT = { name: 'store-event', text: 'SELECT store_event($1, $2, $3, $4, $5, $6, $7, $8, $9) AS outcome' };

const HAS_EVENT = {
  name: 'has-event',
  text: `
    SELECT FROM events WHERE id = $2 AND namespace IS NOT DISTINCT FROM $1
    UNION ALL
    SELECT FROM webhook_deliveries WHERE key = $2 AND namespace = $1 AND sent_event`,
};

const OPEN_WAIT = {
  name: 'open-event-wait',
  text: `
    INSERT INTO event_waits AS w (run_id, namespace, name, key_hash, is_sole) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (run_id, name, key_hash) DO UPDATE SET is_open = true, version = w.version + 1`,
};

// Both times are rounded to milliseconds, so equal ones count: the run may have been accepted first.
const nextEvent = (name: string, scope: string) => ({
  name,
  text: `
    SELECT number::float8, key, data, sent_at AS "sentAt" FROM events
    WHERE ${scope} AND number > $5 AND sent_at >= (SELECT events_since($1))
    ORDER BY events.number LIMIT 1`,
});
const NEXT_OF_KEY = nextEvent(
  'next-event-of-key',
  String.raw`namespace || E'\n' || name || E'\n' || key_hash = $2::text || E'\n' || $3::text || E'\n' || $4::text`,
);
const NEXT_OF_NAME = nextEvent('next-event-of-name', "namespace = $2 AND name = $3 AND $4::text = ''");

// A page may end between the two waits of one run. Its one signal serves both.
const READ_WAITS = {
  name: 'read-event-waits',
  text: `
    SELECT page.* FROM unnest($4::text[]) wanted, LATERAL (
      SELECT run_id AS "runId", namespace, key_hash AS "keyHash", version FROM event_waits
      WHERE namespace = $2 AND name = $3 AND key_hash = wanted AND is_open
        AND run_id > (SELECT COALESCE(told_up_to, '${NIL_UUID}') FROM events WHERE id = $1)
      ORDER BY run_id LIMIT $5
    ) page
    ORDER BY "runId" LIMIT $5`,
};

// A wait that is locked is left open, which at worst costs its run one needless signal.
const MARK_TOLD = {
  name: 'mark-event-told',
  text: `
    WITH closed AS (
      UPDATE event_waits SET is_open = false WHERE (run_id, name, key_hash) IN (
        SELECT w.run_id, w.name, w.key_hash
        FROM unnest($3::uuid[], $4::text[], $5::int[]) AS t(run_id, key_hash, version)
        JOIN event_waits w USING (run_id, key_hash, version) WHERE w.name = $2 AND w.run_id = ANY($3::uuid[])
        FOR NO KEY UPDATE OF w SKIP LOCKED
      ) AND run_id = ANY($3::uuid[])
    )
    UPDATE events SET due_at = CASE WHEN $6::bool THEN now() END, told_up_to = GREATEST(told_up_to, $7::uuid)
    WHERE id = $1 AND due_at IS NOT NULL`,
};

const CLAIM_UNTOLD = {
  name: 'claim-untold-events',
  text: `
    UPDATE events SET due_at = now() + interval '5 seconds' WHERE id = ANY(ARRAY(
      SELECT id FROM events WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id, namespace, name, key`,
};

const READ_NAMESPACES = {
  name: 'read-event-namespaces',
  text: 'SELECT namespace FROM event_counters WHERE stored > 0',
};

/**
 * An event is kept for the topmost runs that were accepted before it, of the workflows that wait for its name themselves
 * or through children. Such a run is live, or has failed or been cancelled and may yet be retried. If it has begun to
 * wait with the only key that it can have, it keeps the events of that key, and otherwise those of every key. So that old
 * failures cannot fill the store, a run that ended over a week ago keeps only those of its key, and only while there is room.
 * In a full store a cancelled run too keeps only those of its key, so that cancelling the run that filled it makes room.
 * $1 is the namespace, and $2 whether its store is full.
 */
const KEEPERS = String.raw`
    WITH RECURSIVE names(name) AS (
      SELECT min(name) FROM events WHERE namespace = $1
      UNION ALL
      SELECT (SELECT min(name) FROM events WHERE namespace = $1 AND name > names.name) FROM names WHERE name IS NOT NULL
    ), listeners(name, workflow_id) AS (
      SELECT n.name, i.workflow_id FROM names n
      JOIN event_interests i ON i.namespace = $1 AND i.interest IN ('any', 'event:' || n.name)
      UNION
      SELECT l.name, i.workflow_id FROM listeners l
      JOIN event_interests i ON i.namespace = $1 AND i.interest = 'workflow:' || l.workflow_id
    ), keepers AS (
      SELECT r.id, l.name, COALESCE(sole.key_hash, '') AS key_hash,
        CASE WHEN r.retry_of IS NULL THEN r.created_at ELSE events_since(r.id) END AS since
      FROM listeners l
      CROSS JOIN unnest('{true,false}'::bool[]) registered
      CROSS JOIN unnest('{running,failed,cancelled}'::run_status[]) wanted
      CROSS JOIN LATERAL (
        SELECT id, retry_of, created_at, ended_at FROM runs
        WHERE namespace || E'\n' || workflow_id = $1::text || E'\n' || l.workflow_id AND (revision IS NOT NULL) = registered
          AND listed_as = wanted AND parent_call IS NULL AND NOT retried
        OFFSET 0
      ) r
      LEFT JOIN LATERAL (
        SELECT key_hash FROM event_waits WHERE run_id = r.id AND name = l.name AND is_sole AND key_hash <> '' LIMIT 1
      ) sole ON true
      WHERE r.ended_at IS NULL OR (sole.key_hash IS NOT NULL AND NOT $2::bool)
        OR (r.ended_at > now() - interval '7 days' AND (sole.key_hash IS NOT NULL OR wanted = 'failed' OR NOT $2))
    )`;

const FIND_KEEPER = {
  name: 'find-event-keeper',
  text: `${KEEPERS}, commonest AS (
      SELECT name, mode() WITHIN GROUP (ORDER BY key_hash) AS key_hash FROM events WHERE namespace = $1
      GROUP BY name ORDER BY count(*) DESC LIMIT 1
    )
    SELECT k.id FROM keepers k JOIN commonest c ON k.name = c.name AND k.key_hash IN ('', c.key_hash)
    ORDER BY k.key_hash, k.since LIMIT 1`,
};

const REMOVE_UNWANTED = {
  name: 'remove-unwanted-events',
  text: `${KEEPERS}, holders AS MATERIALIZED (
      SELECT name, key_hash, min(since) AS since FROM keepers GROUP BY 1, 2
    ), unwanted AS MATERIALIZED (
      -- Sorting events and holders together costs the same under any statistics, which a join of the two would not.
      SELECT id FROM (
        SELECT id, sent_at, LEAST(
          min(since) FILTER (WHERE key_hash = '') OVER (PARTITION BY name), min(since) OVER (PARTITION BY name, key_hash)
        ) AS since
        FROM (
          SELECT id, name, key_hash, sent_at, NULL AS since FROM events WHERE namespace = $1
          UNION ALL
          SELECT NULL, name, key_hash, NULL, since FROM holders
        ) both_kinds
      ) judged
      WHERE id IS NOT NULL AND (since IS NULL OR sent_at < since)
      LIMIT $3
    ), removed AS (
      DELETE FROM events WHERE id = ANY(ARRAY(
        SELECT id FROM events WHERE id = ANY(ARRAY(TABLE unwanted)) FOR UPDATE SKIP LOCKED
      ))
      RETURNING octet_length(data) AS bytes
    )
    UPDATE event_counters SET stored = stored - total.count, stored_bytes = stored_bytes - total.bytes
    FROM (SELECT count(*)::int AS count, sum(bytes) AS bytes FROM removed) total
    WHERE namespace = $1 AND total.count > 0
    RETURNING total.count`,
};

/** A key may be longer than an index can hold. */
const hashOf = (key: string | null) => (key === null ? '' : hash('sha256', JSON.stringify(key), 'base64url'));

export async function lookForEvent(database: Database, run: RunKey, look: LookForEvent): Promise<FoundEvent | null> {
  const wait = [run.runId, run.namespace, look.name, hashOf(look.key)];
  await database.query(OPEN_WAIT, [...wait, look.isSole]);
  const [row] = await database.query<{ number: number; key: string; data: string; sentAt: Date }>(
    look.key === null ? NEXT_OF_NAME : NEXT_OF_KEY,
    [...wait, look.after],
  );
  if (!row) return null;
  return { number: row.number, key: JSON.parse(row.key), data: JSON.parse(row.data), sentAt: row.sentAt.getTime() };
}

export function eventStore(database: Database): EventStore {
  return {
    async add({ id, namespace, name, key, data, isDelivery = false }, { storedEvents, storedEventBytes }) {
      const values = [
        id,
        namespace,
        name,
        JSON.stringify(key),
        hashOf(key),
        data,
        isDelivery,
        storedEvents,
        Math.floor(storedEventBytes),
      ];
      const [row] = await database.query<{ outcome: 'stored' | 'repeat' | 'full' }>(STORE_EVENT, values);
      if (!row) throw new Error('Storing an event gave no row.');
      return row.outcome;
    },
    has: async (namespace, id) => (await database.query(HAS_EVENT, [namespace, id])).length > 0,
    waits: ({ id, namespace, name, key }, limit) =>
      database.query<OpenWait>(READ_WAITS, [id, namespace, name, [...new Set(['', hashOf(key)])], limit]),
    async told({ id, name }, waits, hasMore) {
      const columns = (['runId', 'keyHash', 'version'] as const).map((field) => waits.map((wait) => wait[field]));
      await database.query(MARK_TOLD, [id, name, ...columns, hasMore, waits.at(-1)?.runId]);
    },
    async claimUntold(limit) {
      const rows = await database.query<EventHead & { key: string }>(CLAIM_UNTOLD, [limit]);
      return rows.map((row) => ({ ...row, key: JSON.parse(row.key) }));
    },
    namespaces: async () =>
      (await database.query<{ namespace: string }>(READ_NAMESPACES, [])).map((row) => row.namespace),
    removeUnwanted: async (namespace, limit, isFull = false) =>
      (await database.query<{ count: number }>(REMOVE_UNWANTED, [namespace, isFull, limit]))[0]?.count ?? 0,
    keeper: async (namespace) => (await database.query<{ id: string }>(FIND_KEEPER, [namespace, true]))[0]?.id ?? null,
  };
}
