import type { RunEvent } from '@belay/engine';
import { type JournalStore, type RunKey, type RunStore, SMALL_BYTES } from '@belay/runtime';
import type { Database } from '../database.ts';
import { querySized } from './read-sized.ts';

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

// It stops after the signal that passes 16 MiB.
const READ_INBOX = {
  name: 'read-inbox',
  text: `
    SELECT event FROM (
      SELECT seq, event, sum(octet_length(event)) OVER (ORDER BY seq) - octet_length(event) AS bytes_before
      FROM inbox WHERE run_id = $1 AND namespace = $2 AND seq > $3
    ) unread
    WHERE bytes_before < 16777216
    ORDER BY seq`,
};

export async function readInbox(database: Database, run: RunKey, after: number): Promise<RunEvent[]> {
  const rows = await database.query<{ event: string }>(READ_INBOX, [run.runId, run.namespace, after]);
  return rows.map((row) => {
    const event: RunEvent = JSON.parse(row.event);
    return event;
  });
}

// Up to 200 entries, stopping after the one that passes 1 MiB. They come without their texts if those are larger than `$4`.
const READ_EVENTS = {
  name: 'read-events',
  text: `
    SELECT seq, bytes, CASE WHEN bytes <= $4 THEN events END AS events, CASE WHEN bytes <= $4 THEN records END AS records
    FROM (
      SELECT seq, events, records, sum(size) OVER ()::float8 AS bytes FROM (
        SELECT *, sum(size) OVER (ORDER BY seq) - size AS bytes_before
        FROM (
          SELECT seq, events, records, octet_length(events) + octet_length(records) AS size FROM journal
          WHERE run_id = $1 AND namespace = $2 AND seq >= $3 ORDER BY seq LIMIT 200
        ) j
      ) counted
      WHERE bytes_before < 1048576
    ) page
    ORDER BY seq`,
};

export function readEvents(database: Database, run: RunKey, fromSeq: number): ReturnType<RunStore['events']> {
  return querySized<{ seq: number; events: string; records: string }>(database, READ_EVENTS, [
    run.runId,
    run.namespace,
    fromSeq,
  ]);
}

// Up to 200 entries that together are small, or else one large entry, which comes without its text if that is larger
// than `$4`. The outer join gives the run's row even with none.
const READ_HISTORY = {
  name: 'read-history',
  text: `
    SELECT r.ended_at IS NOT NULL AS ended, page.seq, COALESCE(max(page.bytes_so_far) OVER (), 0) AS bytes,
      CASE WHEN page.bytes_so_far <= $4 THEN page.records END AS records
    FROM runs r LEFT JOIN (
      SELECT seq, records, sum(octet_length(records)) OVER earlier::float8 AS bytes_so_far, row_number() OVER earlier AS n
      FROM (SELECT seq, records FROM journal WHERE run_id = $1 AND namespace = $2 AND seq >= $3 ORDER BY seq LIMIT 200) j
      WINDOW earlier AS (ORDER BY seq)
    ) page ON page.n = 1 OR page.bytes_so_far <= ${SMALL_BYTES}
    WHERE r.id = $1 AND r.namespace IS NOT DISTINCT FROM $2
    ORDER BY page.seq`,
};

export async function readHistory(database: Database, run: RunKey, fromSeq: number): ReturnType<RunStore['history']> {
  const rows = await querySized<{ ended: boolean; seq: number | null; records: string }>(database, READ_HISTORY, [
    run.runId,
    run.namespace,
    fromSeq,
  ]);
  return {
    ended: rows[0]?.ended ?? true,
    entries: rows.flatMap(({ seq, records }) => (seq === null ? [] : [{ seq, records }])),
  };
}
