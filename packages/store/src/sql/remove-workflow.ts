import type { WorkflowKey } from '@belay/runtime';
import type { Database } from '../database.ts';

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
    )
    SELECT FROM head`,
};

export async function removeWorkflow(
  database: Database,
  { namespace, id }: WorkflowKey,
  revision: number,
  operationId: string,
): Promise<boolean> {
  return (await database.query(REMOVE_WORKFLOW, [namespace, id, revision, operationId])).length > 0;
}
