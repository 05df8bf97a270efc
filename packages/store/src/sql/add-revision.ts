import type { NewRevision } from '@belay/runtime';
import type { Database } from '../database.ts';

// The revision is fed by a guarded write of the head, so of two changes to one revision exactly one is made.
// A schedule that was stopped starts again at its next tick from now. Lock order: the workflow, then its schedules.
const ADD_REVISION = {
  name: 'add-revision',
  text: `
    WITH head AS (
      INSERT INTO workflows AS w (namespace, id, revision, summary, file_hash) VALUES ($1, $2, $3, $4, $9)
      ON CONFLICT (namespace, id) DO UPDATE SET
        revision = excluded.revision, summary = excluded.summary, deleted = false, updated_at = now(),
        file_hash = COALESCE(excluded.file_hash, w.file_hash), triggers_stopped = false,
        created_at = CASE WHEN w.deleted THEN now() ELSE w.created_at END
      WHERE w.revision = excluded.revision - 1 AND w.deleted = $5
      RETURNING namespace, id, revision
    ), schedules_dropped AS (
      DELETE FROM schedules
      WHERE namespace = $1 AND workflow_id = $2 AND key <> ALL($11::text[]) AND EXISTS (SELECT FROM head)
    ), schedules_kept AS (
      INSERT INTO schedules AS old (namespace, workflow_id, key, revision, next_fire_at, due_at)
      SELECT namespace, id, s.key, revision, s.tick, s.tick FROM head, unnest($11::text[], $12::timestamptz[]) AS s(key, tick)
      ON CONFLICT (namespace, workflow_id, key) DO UPDATE SET revision = excluded.revision,
        next_fire_at = CASE WHEN old.due_at IS NULL THEN excluded.next_fire_at ELSE old.next_fire_at END,
        due_at = COALESCE(old.due_at, excluded.due_at)
    )
    INSERT INTO workflow_revisions (namespace, workflow_id, revision, plan_hash, trusted, created_by, revives, operation_id)
    SELECT namespace, id, revision, $6, $7, $8, $5, $10 FROM head
    RETURNING revision`,
};

export async function addRevision(database: Database, added: NewRevision): Promise<boolean> {
  const { namespace, id, revision, summary, revives, planHash, trusted, createdBy, fileHash, operationId } = added;
  const rows = await database.query(ADD_REVISION, [
    namespace,
    id,
    revision,
    summary,
    revives,
    planHash,
    trusted,
    createdBy,
    fileHash,
    operationId,
    added.schedules.map(({ key }) => key),
    added.schedules.map(({ nextFireAt }) => nextFireAt),
  ]);
  return rows.length > 0;
}
