import type { Database } from '../../database.ts';

/** A batch ends early once its runs have this many journal entries. */
const ENTRIES_PER_BATCH = 10_000;

/**
 * A retry learns from the runs before it, and from their children, which calls were made. So all of them go in one
 * statement, when the last is old enough. That one's row is locked, and a new retry must update it: either the retry
 * is in time and keeps the line, or it finds no run.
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
    ), line AS (
      SELECT id, retry_of FROM batch
      UNION ALL
      SELECT retry_of, (SELECT retry_of FROM runs WHERE id = line.retry_of) FROM line WHERE retry_of IS NOT NULL
    ), family AS MATERIALIZED (
      SELECT id FROM line
      UNION ALL
      SELECT id FROM runs
      WHERE ancestors[1] = ANY(ARRAY(SELECT id FROM line)) AND parent_call IS NOT NULL AND ended_at IS NOT NULL
    ), runs_dropped AS (
      DELETE FROM runs WHERE id = ANY(ARRAY(SELECT id FROM family))
    ), journal_dropped AS (
      DELETE FROM journal WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), snapshots_dropped AS (
      DELETE FROM snapshots WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), inbox_dropped AS (
      DELETE FROM inbox WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), items_dropped AS (
      DELETE FROM work_items WHERE run_id = ANY(ARRAY(SELECT id FROM family))
    ), tasks_dropped AS (
      DELETE FROM tasks WHERE run_id = ANY(ARRAY(SELECT id FROM family)) RETURNING id
    ), messages_dropped AS (
      DELETE FROM task_messages WHERE task_id = ANY(ARRAY(SELECT id FROM tasks_dropped))
    ), push_configs_dropped AS (
      DELETE FROM push_configs WHERE task_id = ANY(ARRAY(SELECT id FROM tasks_dropped))
    )
    SELECT FROM batch`,
};

export async function expireRuns(database: Database, ageMs: number, limit: number): Promise<number> {
  return (await database.query(EXPIRE_RUNS, [ageMs, limit])).length;
}
