import { type Actor, auditEntry, type NewRevision, type WorkflowHead, type WorkflowKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';
import { recordAudit, valueOfEntry } from './record-audit.ts';

// Heads are read for each launch by id and never cached, so every replica starts the current revision. `OFFSET 0` keeps
// Postgres from turning the lookups by key into a join.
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

// The revision is inserted only if the guarded write of the workflow's row succeeds, so of two concurrent changes
// exactly one wins. A schedule that was stopped starts again at its next tick from now. Lock order: the workflow, then
// its schedules.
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
    ), audit AS (${recordAudit('$13', 'SELECT namespace, NULL, id FROM head')})
    INSERT INTO workflow_revisions (namespace, workflow_id, revision, plan_hash, trusted, created_by, revives, operation_id)
    SELECT namespace, id, revision, $6, $7, $8, $5, $10 FROM head
    RETURNING revision`,
};

export async function addRevision(database: Database, added: NewRevision): Promise<boolean> {
  const { namespace, id, revision, summary, revives, planHash, trusted, createdBy, fileHash, operationId } = added;
  const actor = { name: createdBy, id: added.createdById };
  const details = { revision, trusted, plan_hash: planHash };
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
    valueOfEntry(auditEntry(actor, revives ? 'workflow.created' : 'workflow.updated', id, details)),
  ]);
  return rows.length > 0;
}

// Lock order: the workflow, then its schedules.
const REMOVE_WORKFLOW = {
  name: 'remove-workflow',
  text: `
    WITH head AS (
      UPDATE workflows SET deleted = true, removals = removals || $4::uuid
      WHERE namespace = $1 AND id = $2 AND revision = $3 AND NOT deleted
      RETURNING 1
    ), schedules_dropped AS (
      DELETE FROM schedules WHERE namespace = $1 AND workflow_id = $2 AND EXISTS (SELECT FROM head)
    ), audit AS (${recordAudit('$5', 'SELECT $1, NULL, $2 FROM head')})
    SELECT FROM head`,
};

export async function removeWorkflow(
  database: Database,
  { namespace, id }: WorkflowKey,
  revision: number,
  operationId: string,
  actor: Actor,
): Promise<boolean> {
  const entry = valueOfEntry(auditEntry(actor, 'workflow.deleted', id, { revision }));
  return (await database.query(REMOVE_WORKFLOW, [namespace, id, revision, operationId, entry])).length > 0;
}
