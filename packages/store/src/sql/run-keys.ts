// Idempotency keys, queues and followers. The trigger and the functions that keep the first two are in the migration
// 0006_keys, with their lock order.
import type { Follower, NewRun, RunProgress, RunWaits, Wait, Wake } from '@belay/runtime';
import pg from 'pg';
import type { Database } from '../database.ts';

const FIND_KEY_HOLDER = {
  name: 'find-key-holder',
  text: `SELECT COALESCE((SELECT id FROM runs WHERE id = $1), (SELECT run_id FROM run_keys WHERE key = $2)) AS id`,
};

/**
 * Calls `create`, a statement that inserts the run, unless a run has its idempotency key. Then it calls `found` with
 * that run's id, which is the run's own if this is a repeat. If another launch takes the key between the look and the
 * insert, the statement fails whole, and the look is made again.
 */
export async function createUnlessKeyHeld<Result>(
  database: Database,
  run: NewRun,
  create: () => Promise<Result>,
  found: (holderId: string) => Result | Promise<Result>,
): Promise<Result> {
  const key = run.keys?.idempotencyKey;
  if (!key) return create();
  // A retry expects an earlier attempt to have the key, and takes it over.
  for (let looksFirst = !run.retry; ; looksFirst = true) {
    const [holder] = looksFirst ? await database.query<{ id: string | null }>(FIND_KEY_HOLDER, [run.runId, key]) : [];
    if (holder?.id) return found(holder.id);
    try {
      return await create();
    } catch (error) {
      if (!(error instanceof pg.DatabaseError && error.constraint === 'run_keys_pkey')) throw error;
    }
  }
}

const LEAVE_QUEUE = {
  name: 'leave-queue',
  text: `
    SELECT woken.run AS "runId", r.namespace, woken.generation, woken.root AS "rootId"
    FROM (
      SELECT id, namespace, queue FROM runs
      WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND ended_at IS NOT NULL AND queue IS NOT NULL OFFSET 0
    ) r, leave_queue(r.id, r.queue::json->>'id') woken`,
};

const FOLLOW = {
  name: 'follow-run',
  text: `
    INSERT INTO run_followers (id, namespace, run_id, parent_id, parent_call) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (id) DO UPDATE SET id = excluded.id
    RETURNING run_id AS "runId"`,
};

const followersBy = (column: string) => ({
  name: `read-followers-by-${column}`,
  text: `
    SELECT id, namespace, run_id AS "runId", parent_id AS "parentId", parent_call AS "parentCall",
      (SELECT COALESCE(ancestors[1], id) FROM runs WHERE id = f.parent_id) AS "rootId"
    FROM run_followers f WHERE ${column} = $1 AND namespace = $2`,
});
const [READ_FOLLOWER, READ_FOLLOWERS] = [followersBy('id'), followersBy('run_id')];

const UNFOLLOW = { name: 'unfollow-run', text: 'DELETE FROM run_followers WHERE id = $1 AND namespace = $2' };

const READ_PROGRESS = {
  name: 'read-progress',
  text: `SELECT status, compensation, inbox_count + journal_seq AS version FROM runs WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2`,
};

/** A run that is being cancelled ends by itself, unless it has something to undo. */
const GOES_ON = `ended_at IS NULL AND (status <> 'cancelling' OR compensation IS NOT NULL)`;

// A run waits for its descendants, for the runs that it follows, and while it is queued for those that have a place.
// A step's hold on a thread counts as a run does here. Its run waits for it, and it waits for the first in its line, and
// for the runs that its step has started or follows.
// UNION drops the rows that were seen before, so a cycle ends the search.
const READ_WAITS = {
  name: 'read-waits',
  text: `
    WITH RECURSIVE waits(waiter, awaited, run_limit) AS (
      SELECT NULL::uuid, id, NULL::int FROM runs
      WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND ${GOES_ON}
      UNION
      SELECT NULL, id, NULL FROM thread_holds WHERE id = $1 AND namespace = $2 AND NOT has_left
      UNION
      SELECT w.awaited, next.id, next.run_limit FROM waits w, LATERAL (
        SELECT id, NULL::int AS run_limit FROM runs
        WHERE ancestors @> ARRAY[w.awaited] AND parent_call IS NOT NULL AND ended_at IS NULL
        UNION ALL
        SELECT run_id, NULL FROM run_followers WHERE parent_id = w.awaited
        UNION ALL
        SELECT holder.run_id, own.run_limit FROM queue_entries own, LATERAL (
          SELECT run_id FROM queue_entries WHERE queue = own.queue AND admitted OFFSET 0
        ) holder
        WHERE own.run_id = w.awaited AND NOT own.admitted
        UNION ALL
        SELECT id, NULL FROM thread_holds WHERE run_id = w.awaited
        UNION ALL
        SELECT awaited.id, NULL FROM thread_holds own, LATERAL (
          (SELECT id FROM thread_holds WHERE thread_id = own.thread_id AND place < own.place AND NOT has_left ORDER BY place LIMIT 1)
          UNION ALL
          SELECT id FROM (
            SELECT id, parent_call FROM runs WHERE ancestors @> ARRAY[own.run_id] AND parent_call IS NOT NULL
              AND ended_at IS NULL AND ancestors[cardinality(ancestors)] = own.run_id
            UNION ALL
            SELECT run_id, parent_call FROM run_followers WHERE parent_id = own.run_id
          ) called WHERE starts_with(parent_call::json->>'path', own.holder || '/')
        ) awaited
        WHERE own.id = w.awaited
      ) next
      WHERE COALESCE(
        (SELECT ${GOES_ON} FROM runs WHERE id = next.id), (SELECT NOT has_left FROM thread_holds WHERE id = next.id)
      )
    )
    SELECT waiter, awaited, run_limit AS "limit", (SELECT run_id FROM thread_holds WHERE id = waiter) AS "holdOf"
    FROM waits WHERE waiter IS NOT NULL`,
};

export function runWaits(database: Database): RunWaits {
  return {
    leaveQueue: ({ runId, namespace }) => database.query<Wake & { rootId: string }>(LEAVE_QUEUE, [runId, namespace]),
    async follow({ id, namespace, runId, parentId, parentCall }) {
      const [row] = await database.query<{ runId: string }>(FOLLOW, [id, namespace, runId, parentId, parentCall]);
      return row?.runId ?? runId;
    },
    follower: async (namespace, id) => (await database.query<Follower>(READ_FOLLOWER, [id, namespace]))[0] ?? null,
    followers: ({ runId, namespace }) => database.query<Follower>(READ_FOLLOWERS, [runId, namespace]),
    async unfollow({ id, namespace }) {
      await database.query(UNFOLLOW, [id, namespace]);
    },
    progress: async ({ runId, namespace }) =>
      (await database.query<RunProgress>(READ_PROGRESS, [runId, namespace]))[0] ?? null,
    waitsOf: ({ runId, namespace }) => database.query<Wait>(READ_WAITS, [runId, namespace]),
  };
}
