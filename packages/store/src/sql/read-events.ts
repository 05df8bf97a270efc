import type { RunKey, RunStore } from '@belay/runtime';
import type { Database } from '../database.ts';

// Up to 200 entries, stopping after the one that passes 1 MiB.
const READ_EVENTS = {
  name: 'read-events',
  text: `
    SELECT seq, events, records FROM (
      SELECT *, sum(bytes) OVER (ORDER BY seq) - bytes AS bytes_before
      FROM (
        SELECT seq, events, records, octet_length(events) + octet_length(records) AS bytes FROM journal
        WHERE run_id = $1 AND namespace = $2 AND seq >= $3 ORDER BY seq LIMIT 200
      ) j
    ) page
    WHERE bytes_before < 1048576
    ORDER BY seq`,
};

export function readEvents(database: Database, run: RunKey, fromSeq: number): ReturnType<RunStore['events']> {
  return database.query(READ_EVENTS, [run.runId, run.namespace, fromSeq]);
}
