import type { DueSchedule, ScheduleStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { insertRun, valuesOfRun } from '../sql/insert-run.ts';

const READ_DUE = {
  name: 'read-due-schedules',
  text: `
    SELECT s.namespace, s.workflow_id AS "workflowId", s.key, s.revision, s.next_fire_at AS "nextFireAt", now(),
      (SELECT plan_hash FROM workflow_revisions
        WHERE namespace = s.namespace AND workflow_id = s.workflow_id AND revision = s.revision) AS "planHash",
      last.created_at AS "lastStartedAt", last.ended_at AS "lastEndedAt"
    FROM schedules s
    LEFT JOIN LATERAL (SELECT created_at, ended_at FROM runs WHERE id = s.last_run_id OFFSET 0) last ON true
    WHERE s.due_at <= now()
    ORDER BY s.due_at
    LIMIT $1`,
};

/**
 * The run is fed by an UPDATE that is guarded by the tick and the revision. So of several schedulers one fires a tick,
 * and none fires it on a revision that has been replaced, deleted or stopped since it was read.
 */
const MOVE = {
  name: 'move-schedule',
  text: `
    WITH moved AS (
      UPDATE schedules SET next_fire_at = $19, due_at = $20, last_run_id = COALESCE($1::uuid, last_run_id)
      WHERE namespace = $14 AND workflow_id = $15 AND key = $16 AND revision = $17 AND next_fire_at = $18
        AND due_at IS NOT NULL
      RETURNING 1
    ), started AS (${insertRun('moved WHERE $1::uuid IS NOT NULL')})
    SELECT FROM moved`,
};

export function scheduleStore(database: Database): ScheduleStore {
  return {
    due: (limit) => database.query<DueSchedule>(READ_DUE, [limit]),
    async move({ namespace, workflowId, key, revision, nextFireAt: seen }, { nextFireAt, dueAt, run }) {
      const values = [...valuesOfRun(run), namespace, workflowId, key, revision, seen, nextFireAt, dueAt];
      return (await database.query(MOVE, values)).length > 0;
    },
  };
}
