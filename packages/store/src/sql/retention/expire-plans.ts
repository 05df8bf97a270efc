import type { Database } from '../../database.ts';

/**
 * No index leads from a plan to its runs, since every launch would pay for it. But a run pins either a revision's plan,
 * or that of the run which it retries, or one that was saved within the hour before. So it is enough to look among
 * the runs from the days when the plan was being saved, of which retention has left few.
 *
 * Saving updates the row that is locked here: either the plan is then young, or it is inserted anew.
 */
const EXPIRE_PLANS = {
  name: 'expire-plans',
  text: `
    WITH old AS MATERIALIZED (
      SELECT namespace, hash,
        EXISTS (SELECT FROM workflow_revisions WHERE namespace = p.namespace AND plan_hash = p.hash OFFSET 0) OR EXISTS (
          SELECT FROM runs WHERE namespace = p.namespace AND plan_hash = p.hash
            AND created_at BETWEEN p.created_at - interval '1 day' AND p.saved_at + interval '1 day'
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

export async function expirePlans(database: Database, ageMs: number, limit: number): Promise<number> {
  return (await database.query(EXPIRE_PLANS, [ageMs, limit])).length;
}
