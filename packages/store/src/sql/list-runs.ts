import { hasEnded } from '@belay/engine';
import type { RunFilter } from '@belay/runtime';
import type { Database } from '../database.ts';

/** The values of `listed_as`, which is `running` for any run that has not ended. */
export const LISTED_AS = ['running', 'completed', 'failed', 'cancelled'] as const;
/** It sorts before every id. */
export const NIL_UUID = '00000000-0000-0000-0000-000000000000';

/**
 * The indexes hold the runs of each `listed_as` in the list's order. The statement takes a page from each that is
 * wanted, and merges them. The statuses of live runs are in no index, so asking for one may read every live run.
 */
function listing(name: string, moreParts: string, scope: string) {
  const newest = (condition: string) => `
    LATERAL (
      SELECT id, created_at FROM runs
      WHERE ${scope} AND ${condition} AND created_at >= $4::timestamptz AND (created_at, id) < ($5::timestamptz, $6::uuid)
      ORDER BY created_at DESC, id DESC LIMIT $7
    ) page`;
  return {
    name,
    text: `
      SELECT id FROM (
        SELECT page.* FROM ${moreParts} unnest($2::run_status[]) wanted, ${newest('listed_as = wanted')}
        UNION ALL
        SELECT page.* FROM ${moreParts} ${newest(`listed_as = 'running' AND status = ANY($3::run_status[]) AND $3 <> '{}'`)}
      ) pages
      ORDER BY created_at DESC, id DESC LIMIT $7`,
  };
}

const LIST_ALL = listing('list-runs', '', 'namespace = $1');
// If the workflow is registered, the runs of unregistered documents with the same id are left out.
const LIST_WORKFLOW = listing(
  'list-runs-of-workflow',
  `(
    SELECT true AS registered
    UNION ALL
    SELECT false WHERE NOT EXISTS (SELECT FROM workflows WHERE namespace = $1 AND id = $8)
  ) kind,`,
  String.raw`namespace || E'\n' || workflow_id = $1::text || E'\n' || $8::text AND (revision IS NOT NULL) = kind.registered`,
);

/** The ids of up to `limit` runs, newest first. `last` is the last run of the page before. */
export function listRunIds(
  database: Database,
  namespace: string,
  { workflowId, statuses, createdAfter, createdBefore, limit }: Omit<RunFilter, 'after'>,
  last?: { readonly id: string; readonly createdAt: Date },
): Promise<{ id: string }[]> {
  const listedAs = statuses ? [...new Set(statuses.filter(hasEnded))] : LISTED_AS;
  const live = statuses?.filter((status) => !hasEnded(status)) ?? [];
  const isLastEarlier = last && (!createdBefore || last.createdAt < createdBefore);
  const before = isLastEarlier ? [last.createdAt, last.id] : [createdBefore ?? 'infinity', NIL_UUID];
  const values = [namespace, listedAs, live, createdAfter ?? '-infinity', ...before, limit];
  return workflowId === undefined
    ? database.query(LIST_ALL, values)
    : database.query(LIST_WORKFLOW, [...values, workflowId]);
}
