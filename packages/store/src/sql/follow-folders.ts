import {
  DEFAULT_NAMESPACE,
  FOLDER_AUTHOR,
  type FolderReport,
  type FolderWorkflow,
  type NewSchedule,
} from '@belay/runtime';
import type { Database } from '../database.ts';

const READ_FOLDER_WORKFLOWS = {
  name: 'read-folder-workflows',
  text: `
    SELECT w.namespace, w.id, w.revision, r.plan_hash AS "planHash", w.file_path AS "filePath",
      w.triggers_stopped AS "triggersStopped"
    FROM workflows w
    JOIN workflow_revisions r ON r.namespace = w.namespace AND r.workflow_id = w.id AND r.revision = w.revision
    WHERE w.namespace = $1 AND NOT w.deleted AND r.created_by = $2`,
};

/**
 * Gateways may have different files, as during a deploy. So each reports its own, and a workflow's triggers run if any
 * report lists it. A killed gateway's report is removed when it expires, or when a gateway starts with the same
 * `place`. If the first gateway is in fact alive, its next report restores it.
 */
const REPORT_FOLDERS = {
  name: 'report-folders',
  text: `
    WITH outdated AS (
      SELECT gateway_id FROM folder_reports WHERE gateway_id <> $1 AND (expires_at < now() OR (place = $2 AND $5))
    ), dropped AS (
      DELETE FROM folder_reports WHERE gateway_id IN (
        SELECT gateway_id FROM folder_reports WHERE gateway_id IN (TABLE outdated) FOR UPDATE SKIP LOCKED
      )
    ), reported AS (
      INSERT INTO folder_reports (gateway_id, place, workflow_ids, expires_at)
      VALUES ($1, $2, $3::text[], now() + $4::int * interval '1 millisecond')
      ON CONFLICT (gateway_id) DO UPDATE SET workflow_ids = excluded.workflow_ids, expires_at = excluded.expires_at
    )
    SELECT unnest($3::text[]) AS id
    UNION
    SELECT unnest(workflow_ids) FROM folder_reports WHERE gateway_id <> $1 AND gateway_id NOT IN (TABLE outdated)`,
};

// A stopped schedule keeps its row, so that `overlap` still knows its last run. Lock order: the workflow, then these.
const STOP_TRIGGERS = {
  name: 'stop-triggers',
  text: `
    WITH head AS (
      UPDATE workflows SET triggers_stopped = true
      WHERE namespace = $1 AND id = $2 AND revision = $3 AND NOT deleted AND NOT triggers_stopped
      RETURNING 1
    ), stopped AS (
      UPDATE schedules SET due_at = NULL WHERE namespace = $1 AND workflow_id = $2 AND EXISTS (SELECT FROM head)
    )
    SELECT FROM head`,
};

const RESTART_TRIGGERS = {
  name: 'restart-triggers',
  text: `
    WITH head AS (
      UPDATE workflows SET triggers_stopped = false
      WHERE namespace = $1 AND id = $2 AND revision = $3 AND NOT deleted AND triggers_stopped
      RETURNING 1
    ), restarted AS (
      UPDATE schedules SET next_fire_at = s.tick, due_at = s.tick FROM unnest($4::text[], $5::timestamptz[]) AS s(key, tick)
      WHERE namespace = $1 AND workflow_id = $2 AND schedules.key = s.key AND EXISTS (SELECT FROM head)
    )
    SELECT FROM head`,
};

export function readFolderWorkflows(database: Database): Promise<FolderWorkflow[]> {
  return database.query<FolderWorkflow>(READ_FOLDER_WORKFLOWS, [DEFAULT_NAMESPACE, FOLDER_AUTHOR]);
}

export async function reportFolders(database: Database, report: FolderReport): Promise<string[]> {
  const { gatewayId, place, workflowIds, lifeMs, isFirst } = report;
  const rows = await database.query<{ id: string }>(REPORT_FOLDERS, [gatewayId, place, workflowIds, lifeMs, isFirst]);
  return rows.map(({ id }) => id);
}

export async function stopTriggers(database: Database, { namespace, id, revision }: FolderWorkflow): Promise<boolean> {
  return (await database.query(STOP_TRIGGERS, [namespace, id, revision])).length > 0;
}

export async function restartTriggers(
  database: Database,
  { namespace, id, revision }: FolderWorkflow,
  schedules: readonly NewSchedule[],
): Promise<boolean> {
  const [keys, ticks] = [schedules.map(({ key }) => key), schedules.map(({ nextFireAt }) => nextFireAt)];
  return (await database.query(RESTART_TRIGGERS, [namespace, id, revision, keys, ticks])).length > 0;
}
