import type { WorkflowHead, WorkflowKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

// It runs for each launch by id, so every replica starts the revision that is current. OFFSET keeps each lookup by key.
const READ_WORKFLOW_HEADS = {
  name: 'read-workflow-heads',
  text: `
    SELECT k.n::int, head.* FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS k(namespace, id, n), LATERAL (
      SELECT w.id, w.revision, w.deleted, w.summary, w.created_at AS "createdAt", w.updated_at AS "updatedAt",
        w.file_hash AS "fileHash", w.file_path AS "filePath", w.triggers_stopped AS "triggersStopped",
        r.plan_hash AS "planHash", r.created_by AS "revisedBy",
        (SELECT min(next_fire_at) FROM schedules WHERE namespace = w.namespace AND workflow_id = w.id
          AND due_at IS NOT NULL) AS "nextFireAt"
      FROM workflows w
      JOIN workflow_revisions r ON r.namespace = w.namespace AND r.workflow_id = w.id AND r.revision = w.revision
      WHERE w.namespace = k.namespace AND w.id = k.id
      OFFSET 0
    ) head`,
};

export async function readWorkflowHeads(
  database: Database,
  workflows: readonly WorkflowKey[],
): Promise<(WorkflowHead | null)[]> {
  const rows = await database.query<WorkflowHead & { n: number }>(READ_WORKFLOW_HEADS, [
    workflows.map(({ namespace }) => namespace),
    workflows.map(({ id }) => id),
  ]);
  return inRequestOrder(rows, workflows.length);
}
