import type { JournalStore, RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';

// The snapshot comes as a first row with no events.
const LOAD_JOURNAL = {
  name: 'load-journal',
  text: `
    WITH snapshot AS (SELECT seq, state FROM snapshots WHERE run_id = $1 AND namespace = $2)
    SELECT seq, NULL AS events, state AS text FROM snapshot
    UNION ALL
    SELECT seq, events, records FROM journal
    WHERE run_id = $1 AND namespace = $2 AND seq > COALESCE((SELECT seq FROM snapshot), 0)
    ORDER BY seq`,
};

export async function loadJournal(database: Database, run: RunKey): ReturnType<JournalStore['load']> {
  const rows = await database.query<{ events: string | null; text: string }>(LOAD_JOURNAL, [run.runId, run.namespace]);
  return {
    snapshot: rows[0]?.events === null ? rows[0].text : null,
    entries: rows.flatMap(({ events, text }) => (events === null ? [] : [{ events, records: text }])),
  };
}
