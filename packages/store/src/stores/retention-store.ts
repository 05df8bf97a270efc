import type { Database } from '../database.ts';
import { LISTED_AS } from '../sql/list-runs.ts';
import { endedInDoubt } from '../sql/tool-calls.ts';

/** A batch ends early once its runs have this many journal entries. */
const ENTRIES_PER_BATCH = 10_000;

/**
 * A retry reads its earlier attempts and their children to learn which calls were made. So a whole chain of attempts is
 * deleted in one statement, once the last is old enough. The last one's row is locked, and starting a retry must update
 * that row. A concurrent retry therefore either keeps the whole chain alive, or finds no run to retry.
 */
const EXPIRE_RUNS = {
  name: 'expire-runs',
  text: `
    WITH RECURSIVE oldest AS MATERIALIZED (
      SELECT id, retry_of, ended_at, journal_seq FROM runs r
      WHERE ended_at < now() - $1::float8 * interval '1 millisecond' AND parent_call IS NULL AND NOT retried
        AND due_at IS NULL AND (noticed OR error IS NULL)
        AND NOT EXISTS (
          SELECT FROM runs WHERE ancestors @> ARRAY[r.id] AND parent_call IS NOT NULL AND ended_at IS NULL OFFSET 0
        )
        AND NOT EXISTS (
          SELECT FROM tasks t JOIN push_configs p ON p.task_id = t.id WHERE t.run_id = r.id AND NOT p.finished OFFSET 0
        )
      ORDER BY ended_at
      LIMIT $2
      FOR UPDATE SKIP LOCKED
    ), batch AS (
      SELECT id, retry_of FROM (SELECT *, sum(journal_seq) OVER (ORDER BY ended_at, id) - journal_seq AS before FROM oldest) o
      WHERE before < ${ENTRIES_PER_BATCH}
    ), attempts AS (
      SELECT id, retry_of FROM batch
      UNION ALL
      SELECT retry_of, (SELECT retry_of FROM runs WHERE id = attempts.retry_of) FROM attempts WHERE retry_of IS NOT NULL
    ), family AS MATERIALIZED (
      SELECT id FROM attempts
      UNION ALL
      SELECT id FROM runs
      WHERE ancestors[1] = ANY(ARRAY(SELECT id FROM attempts)) AND parent_call IS NOT NULL AND ended_at IS NOT NULL
    ), runs_dropped AS (
      DELETE FROM runs WHERE id = ANY(ARRAY(SELECT id FROM family))
    ), journal_dropped AS (
      DELETE FROM journal WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), snapshots_dropped AS (
      DELETE FROM snapshots WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), budgets_dropped AS (
      DELETE FROM budgets WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), charges_dropped AS (
      DELETE FROM budget_charges WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), inbox_dropped AS (
      DELETE FROM inbox WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), event_waits_dropped AS (
      DELETE FROM event_waits WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), items_dropped AS (
      DELETE FROM work_items WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), tool_calls_dropped AS (
      -- A call of unknown outcome outlives its run, until a repeat has been told of it or it expires.
      DELETE FROM tool_calls c WHERE run_id = ANY(ARRAY(SELECT id FROM family)) AND NOT ${endedInDoubt('c.run_id')}
    ), tool_calls_kept AS (
      UPDATE tool_calls c SET run_deleted_at = now()
      WHERE run_id = ANY(ARRAY(SELECT id FROM family)) AND ${endedInDoubt('c.run_id')}
    ), tasks_dropped AS (
      DELETE FROM tasks WHERE run_id = ANY(ARRAY(SELECT id FROM family)) RETURNING id
    ), messages_dropped AS (
      DELETE FROM task_messages WHERE task_id = ANY(ARRAY(SELECT id FROM tasks_dropped))
    ), push_configs_dropped AS (
      DELETE FROM push_configs WHERE task_id = ANY(ARRAY(SELECT id FROM tasks_dropped))
    )
    SELECT FROM batch`,
};

/**
 * There is no index from a plan to its runs, since it would slow every launch. But a run's plan is either a revision's,
 * or that of the run which it retries, or was saved in the hour before the run began. So it is enough to search the
 * runs created around the time when the plan was being saved, and retention has removed most of those.
 *
 * Saving a plan updates the row that is locked here. So a concurrent save either makes the plan too recent to delete,
 * or inserts it again.
 */
const EXPIRE_PLANS = {
  name: 'expire-plans',
  text: `
    WITH old AS MATERIALIZED (
      SELECT namespace, hash,
        EXISTS (SELECT FROM workflow_revisions WHERE namespace = p.namespace AND plan_hash = p.hash OFFSET 0) OR EXISTS (
          SELECT FROM unnest('{${LISTED_AS.join()}}'::run_status[]) wanted, LATERAL (
            SELECT FROM runs WHERE namespace = p.namespace AND listed_as = wanted AND plan_hash = p.hash
              AND created_at BETWEEN p.created_at - interval '1 day' AND p.saved_at + interval '1 day'
            OFFSET 0
          ) found
          OFFSET 0
        ) AS pinned
      FROM plans p WHERE saved_at < now() - $1::float8 * interval '1 millisecond'
      ORDER BY saved_at
      LIMIT $2
      FOR UPDATE SKIP LOCKED
    ), kept AS (
      UPDATE plans p SET saved_at = now() FROM old WHERE p.namespace = old.namespace AND p.hash = old.hash AND pinned
    ), dropped AS (
      DELETE FROM plans p USING old WHERE p.namespace = old.namespace AND p.hash = old.hash AND NOT pinned
    )
    SELECT FROM old`,
};

// A session is kept while any of its calls' runs exists, since such a call may still move the order on.
const EXPIRE_GUIDE_SESSIONS = {
  name: 'expire-guide-sessions',
  text: `
    DELETE FROM guide_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM guide_sessions s
      WHERE updated_at < now() - $1::float8 * interval '1 millisecond' AND NOT EXISTS (
        SELECT FROM runs
        WHERE id = ANY(ARRAY(SELECT found[1]::uuid FROM regexp_matches(s.state, '"runId":"([0-9a-f-]{36})"', 'g') found))
      )
      LIMIT $2 FOR UPDATE SKIP LOCKED
    ))
    RETURNING 1`,
};

const EXPIRE_TOOL_CALLS = {
  name: 'expire-tool-calls',
  text: `
    DELETE FROM tool_calls WHERE run_id = ANY(ARRAY(
      SELECT run_id FROM tool_calls WHERE run_deleted_at < now() - $1::float8 * interval '1 millisecond'
      LIMIT $2 FOR UPDATE SKIP LOCKED
    ))
    RETURNING 1`,
};

// Threads are locked in id order, so two schedulers cannot deadlock.
const EXPIRE_THREADS = {
  name: 'expire-threads',
  text: `
    WITH old AS MATERIALIZED (
      SELECT id, cutoff FROM (
        SELECT id, cutoff FROM threads t, LATERAL (SELECT now() - $1::float8 * interval '1 millisecond' AS cutoff) c
        WHERE updated_at < cutoff AND NOT EXISTS (SELECT FROM thread_holds WHERE thread_id = t.id AND NOT has_left OFFSET 0)
        ORDER BY updated_at LIMIT $2
      ) oldest ORDER BY id
    )
    SELECT FROM old WHERE delete_thread(id, cutoff)`,
};

/** Each method removes one batch of what is older than `ageMs`, in all namespaces, and gives how many it dealt with. */
export class RetentionStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Ended runs, with all that belongs to them. A run goes together with its children and its retries, and they count as one. */
  async expireRuns(ageMs: number, limit: number): Promise<number> {
    return (await this.#database.query(EXPIRE_RUNS, [ageMs, limit])).length;
  }

  /**
   * Plans that no run and no revision uses. A plan that is still in use is kept, but is included in the count, and is
   * not looked at again for `ageMs`.
   */
  async expirePlans(ageMs: number, limit: number): Promise<number> {
    return (await this.#database.query(EXPIRE_PLANS, [ageMs, limit])).length;
  }

  /** Calls of unknown outcome that nobody has repeated since their runs were deleted. */
  async expireToolCalls(ageMs: number, limit: number): Promise<number> {
    return (await this.#database.query(EXPIRE_TOOL_CALLS, [ageMs, limit])).length;
  }

  /** Threads that no step has added to for so long, and that none has or waits for. */
  async expireThreads(ageMs: number, limit: number): Promise<number> {
    return (await this.#database.query(EXPIRE_THREADS, [ageMs, limit])).length;
  }

  /** Guide sessions whose runs have all been deleted. */
  async expireGuideSessions(ageMs: number, limit: number): Promise<number> {
    return (await this.#database.query(EXPIRE_GUIDE_SESSIONS, [ageMs, limit])).length;
  }
}
