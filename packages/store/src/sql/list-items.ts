import type { ItemFilter, StoredItem } from '@belay/runtime';
import type { Database } from '../database.ts';
import { NIL_UUID } from './list-runs.ts';

const STATUSES: readonly StoredItem['status'][] = ['open', 'completed', 'cancelled', 'expired'];
const AFTER_LAST = '(created_at, run_id, number) > ($3::timestamptz, $4::uuid, $5::int)';
const OLDEST = 'ORDER BY created_at, run_id, number LIMIT $6';

// The index holds the items of each status in the list's order. This takes a page from each, and merges them.
const LIST_ALL = {
  name: 'list-items',
  text: `
    SELECT id FROM unnest($2::work_item_status[]) wanted, LATERAL (
      SELECT id, created_at, run_id, number FROM work_items WHERE namespace = $1 AND status = wanted AND ${AFTER_LAST} ${OLDEST}
    ) page
    ${OLDEST}`,
};

// The run's items are found first and filtered afterwards, or Postgres might search the namespace's items for them.
const LIST_RUN = {
  name: 'list-items-of-run',
  text: `
    WITH own AS MATERIALIZED (
      SELECT id, namespace, status, created_at, run_id, number FROM work_items WHERE run_id = $7::uuid
      UNION ALL
      SELECT id, namespace, status, created_at, run_id, number FROM work_items WHERE ancestors @> ARRAY[$7::uuid]
    )
    SELECT id FROM own WHERE namespace = $1 AND status = ANY($2::work_item_status[]) AND ${AFTER_LAST} ${OLDEST}`,
};

/** The ids of up to `limit` work items, oldest first. `last` is the last item of the page before. */
export function listItemIds(
  database: Database,
  namespace: string,
  { runId, status, limit }: Omit<ItemFilter, 'after'>,
  last?: Pick<StoredItem, 'createdAt' | 'runId' | 'number'>,
): Promise<{ id: string }[]> {
  const place = last ? [last.createdAt, last.runId, last.number] : ['-infinity', NIL_UUID, 0];
  const values = [namespace, status ? [status] : STATUSES, ...place, limit];
  return runId === undefined ? database.query(LIST_ALL, values) : database.query(LIST_RUN, [...values, runId]);
}
