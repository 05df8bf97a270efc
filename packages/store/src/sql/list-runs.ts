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

// The index of labels gives the runs with one label in the list's order, and each is then tested for all else. Of
// several labels it takes the rarest, judged by counting up to 1,000 runs for each.
const LIST_LABELLED = {
  name: 'list-labelled-runs',
  text: `
    WITH rarest AS MATERIALIZED (
      SELECT name, value FROM unnest($9::text[], $10::text[]) AS wanted(name, value)
      ORDER BY CASE WHEN cardinality($9) > 1 THEN (
        SELECT count(*) FROM (
          SELECT FROM run_labels WHERE namespace = $1 AND value = wanted.value AND name = wanted.name LIMIT 1000
        ) sample
      ) END
      LIMIT 1
    )
    SELECT l.run_id AS id FROM run_labels l, LATERAL (
      SELECT FROM runs r
      WHERE r.id = l.run_id AND (r.listed_as = ANY($2::run_status[]) OR r.status = ANY($3::run_status[]))
        AND r.labels::jsonb @> ALL($11::jsonb[])
        AND ($8::text IS NULL OR (r.workflow_id = $8
          AND (r.revision IS NOT NULL OR NOT EXISTS (SELECT FROM workflows WHERE namespace = $1 AND id = $8))))
      OFFSET 0
    ) matching
    WHERE l.namespace = $1 AND l.name = (SELECT name FROM rarest) AND l.value = (SELECT value FROM rarest)
      AND l.created_at >= $4::timestamptz AND (l.created_at, l.run_id) < ($5::timestamptz, $6::uuid)
    ORDER BY l.created_at DESC, l.run_id DESC LIMIT $7`,
};

/** The ids of up to `limit` runs, newest first. `last` is the last run of the page before. */
export function listRunIds(
  database: Database,
  namespace: string,
  { workflowId, statuses, createdAfter, createdBefore, limit, labels = [] }: Omit<RunFilter, 'after'>,
  last?: { readonly id: string; readonly createdAt: Date },
): Promise<{ id: string }[]> {
  const listedAs = statuses ? [...new Set(statuses.filter(hasEnded))] : LISTED_AS;
  const live = statuses?.filter((status) => !hasEnded(status)) ?? [];
  const isLastEarlier = last && (!createdBefore || last.createdAt < createdBefore);
  const before = isLastEarlier ? [last.createdAt, last.id] : [createdBefore ?? 'infinity', NIL_UUID];
  const values = [namespace, listedAs, live, createdAfter ?? '-infinity', ...before, limit];
  if (labels.length > 0) {
    const [names, texts] = [labels.map(([name]) => name), labels.map(([, value]) => value)];
    const wanted = labels.map((label) => JSON.stringify(Object.fromEntries([label])));
    return database.query(LIST_LABELLED, [...values, workflowId, names, texts, wanted]);
  }
  return workflowId === undefined
    ? database.query(LIST_ALL, values)
    : database.query(LIST_WORKFLOW, [...values, workflowId]);
}
