import type { RunKey, RunStore } from '@belay/runtime';
import type { Database } from '../database.ts';

// Up to 200 entries, stopping after the one that passes 256 KiB. The outer join gives the run's row even with none.
const READ_HISTORY = {
  name: 'read-history',
  text: `
    SELECT r.ended_at IS NOT NULL AS ended, page.seq, page.records
    FROM runs r LEFT JOIN (
      SELECT seq, records, sum(octet_length(records)) OVER (ORDER BY seq) - octet_length(records) AS bytes_before
      FROM (SELECT seq, records FROM journal WHERE run_id = $1 AND namespace = $2 AND seq >= $3 ORDER BY seq LIMIT 200) j
    ) page ON page.bytes_before < 262144
    WHERE r.id = $1 AND r.namespace IS NOT DISTINCT FROM $2
    ORDER BY page.seq`,
};

export async function readHistory(database: Database, run: RunKey, fromSeq: number): ReturnType<RunStore['history']> {
  const rows = await database.query<{ ended: boolean; seq: number | null; records: string }>(READ_HISTORY, [
    run.runId,
    run.namespace,
    fromSeq,
  ]);
  return {
    ended: rows[0]?.ended ?? true,
    entries: rows.flatMap(({ seq, records }) => (seq === null ? [] : [{ seq, records }])),
  };
}
