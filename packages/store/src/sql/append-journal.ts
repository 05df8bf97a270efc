import type { Commit, Committed } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';
import { textArray } from '../text-array.ts';
import { recordAudits } from './record-audit.ts';

/**
 * Lock order: runs by id, then their work items.
 *
 * Every write is fed by `fenced`, an UPDATE guarded by the epoch. An UPDATE waits for a takeover in progress and then
 * checks its guard again; a subquery on the epoch would read the old row and let a stale worker through.
 *
 * Parking compares the inbox counter on that same row, which a signal must also update, so none slips between.
 *
 * A run stays `cancelling` until it ends, unless it is being undone: it may then be `waiting` for a person.
 *
 * The guard accepts `to_seq` as well, so a commit whose reply was lost can be sent again and changes nothing.
 */
const JOURNAL = `
    WITH c AS (
      SELECT *, n::int AS place, after_seq + (events IS NOT NULL)::int AS to_seq
      FROM unnest(
        $1::uuid[], $2::text[], $3::int[], $4::int[], $5::run_status[], $6::int[], $7::int[], $8::bool[], $9::text[],
        $10::float8[], $11::text[], $12::text[], $13::text[], $14::text[], $15::int[], $16::int[], $17::text[],
        $18::text[]
      ) WITH ORDINALITY AS c(
        id, namespace, epoch, after_seq, status, steps, consumed, progressed, release,
        wake_in_ms, output, error, events, records, first_step, last_step, usage, compensation, n
      )
    ), locked AS MATERIALIZED (
      SELECT id FROM runs WHERE id = ANY($1::uuid[]) ORDER BY id FOR NO KEY UPDATE
    ), fenced AS (
      UPDATE runs r SET
        journal_seq = c.to_seq,
        steps = GREATEST(r.steps, c.steps),
        usage = COALESCE(c.usage, r.usage),
        compensation = CASE
          WHEN c.compensation IS DISTINCT FROM 'abandoned' THEN c.compensation
          WHEN r.compensation IS NOT NULL THEN 'failed' END,
        inbox_consumed = c.consumed,
        recoveries = CASE WHEN c.progressed THEN 0 ELSE r.recoveries END,
        status = CASE
          WHEN c.output IS NOT NULL THEN c.status
          WHEN r.status = 'cancelling' AND (c.compensation IS DISTINCT FROM 'undoing' OR r.inbox_count <> c.consumed) THEN r.status
          WHEN c.status = 'waiting' AND r.inbox_count <> c.consumed THEN 'running'
          ELSE c.status END,
        state = CASE
          WHEN c.release = 'end' THEN 'ended'
          WHEN c.release = 'park' AND r.inbox_count = c.consumed THEN 'parked'
          ELSE r.state END,
        due_at = CASE
          WHEN c.release = 'end' THEN NULL
          WHEN c.release = 'park' AND r.inbox_count = c.consumed THEN now() + c.wake_in_ms * interval '1 millisecond'
          ELSE r.due_at END,
        output = c.output,
        error = c.error,
        ended_at = CASE WHEN c.output IS NOT NULL THEN now() END
      FROM c JOIN locked USING (id)
      WHERE r.id = c.id AND r.id = ANY($1::uuid[]) AND r.namespace = c.namespace
        AND r.epoch = c.epoch AND r.state = 'leased' AND r.journal_seq IN (c.after_seq, c.to_seq)
      RETURNING c.place, r.id, r.workflow_id, r.namespace, r.ancestors, r.inbox_count, r.state, r.status, r.ended_at IS NOT NULL AS ended,
        c.to_seq, c.events, c.records, c.first_step, c.last_step
    ), entries AS (
      INSERT INTO journal (run_id, seq, namespace, first_step, last_step, events, records)
      SELECT id, to_seq, namespace, first_step, last_step, events, records FROM fenced WHERE events IS NOT NULL
      ON CONFLICT DO NOTHING
    ), snapshots_dropped AS (
      DELETE FROM snapshots WHERE run_id = ANY(ARRAY(SELECT id FROM fenced WHERE ended))
    )`;

// Open items are found by `completed_at IS NULL`. Testing `status` instead could lead Postgres to a plan that reads
// every open item. An item that is opened again has come to ask for more.
const SNAPSHOTS_AND_ITEMS = `
    snapshots_written AS (
      INSERT INTO snapshots (run_id, namespace, seq, state)
      SELECT f.id, f.namespace, f.to_seq, s.state
      FROM unnest($28::text[]) WITH ORDINALITY AS s(state, place) JOIN fenced f USING (place) WHERE s.state IS NOT NULL
      ON CONFLICT (run_id) DO UPDATE SET seq = excluded.seq, state = excluded.state
    ), items_opened AS (
      INSERT INTO work_items (id, namespace, run_id, ancestors, number, kind, status, request, completed_at)
      SELECT i.id, f.namespace, f.id, f.ancestors, i.number, i.kind, i.status, i.request,
        CASE WHEN i.status <> 'open' THEN now() END
      FROM unnest($19::int[], $20::uuid[], $21::int[], $22::work_item_kind[], $23::work_item_status[], $24::text[])
        AS i(place, id, number, kind, status, request)
      JOIN fenced f USING (place)
      ON CONFLICT (id) DO UPDATE SET request = excluded.request, changes = work_items.changes + 1, noticed = false
        WHERE work_items.completed_at IS NULL AND work_items.request <> excluded.request
    ), items_closed AS (
      UPDATE work_items w SET status = i.status, completed_at = now()
      FROM unnest($25::int[], $26::uuid[], $27::work_item_status[]) AS i(place, id, status) JOIN fenced f USING (place)
      WHERE w.id = i.id AND w.id = ANY($26::uuid[]) AND w.namespace = f.namespace AND w.completed_at IS NULL
    ), items_left_open AS (
      UPDATE work_items SET status = 'cancelled', completed_at = now()
      WHERE run_id = ANY(ARRAY(SELECT id FROM fenced WHERE status = 'failed'))
        AND completed_at IS NULL AND id <> ALL($26::uuid[])
    )`;

const REPLY = `SELECT place AS n, inbox_count AS "inboxCount", ended OR state <> 'leased' AS released, status FROM fenced`;

// Postgres sets up every part of a statement each time, used or not, and most commits need only the journal.
const APPEND_JOURNAL = { name: 'append-journal', text: `${JOURNAL} ${REPLY}` };
const APPEND_ALL = { name: 'append-all', text: `${JOURNAL}, ${SNAPSHOTS_AND_ITEMS} ${REPLY}` };

const DENIALS = recordAudits(`
  SELECT f.namespace, f.id, f.workflow_id, ARRAY[d.actor, d.action, d.target, d.details, d.once]
  FROM unnest($29::int[], $30::text[], $31::text[], $32::text[], $33::text[], $34::text[])
    WITH ORDINALITY AS d(place, actor, action, target, details, once, n)
  JOIN fenced f USING (place) ORDER BY d.n`);
const APPEND_WITH_DENIALS = {
  name: 'append-with-denials',
  text: `${JOURNAL}, ${SNAPSHOTS_AND_ITEMS}, audit AS (${DENIALS}) ${REPLY}`,
};

type Row = Committed & { n: number };

export async function appendJournal(database: Database, commits: readonly Commit[]): Promise<(Committed | null)[]> {
  if (commits.some(({ denials }) => denials)) {
    const values = [...journalValues(commits), ...otherValues(commits), ...denialValues(commits)];
    return inRequestOrder(await database.query<Row>(APPEND_WITH_DENIALS, values), commits.length);
  }
  const needsAll = commits.some(
    ({ opened, closed, snapshot, status }) =>
      opened.length + closed.length > 0 || snapshot !== null || status === 'failed',
  );
  const rows = needsAll
    ? await database.query<Row>(APPEND_ALL, [...journalValues(commits), ...otherValues(commits)])
    : await database.query<Row>(APPEND_JOURNAL, journalValues(commits));
  return inRequestOrder(rows, commits.length);
}

function journalValues(commits: readonly Commit[]): unknown[] {
  return [
    commits.map(({ runId }) => runId),
    commits.map(({ namespace }) => namespace),
    commits.map(({ epoch }) => epoch),
    commits.map(({ afterSeq }) => afterSeq),
    commits.map(({ status }) => status),
    commits.map(({ steps }) => steps),
    commits.map(({ inboxConsumed }) => inboxConsumed),
    commits.map(({ progressed }) => progressed),
    commits.map(({ release }) => (release?.kind === 'end' && release.hasFamily ? null : release?.kind)),
    commits.map(({ release }) => (release?.kind === 'park' ? release.wakeInMs : null)),
    textArray(commits.map(({ release }) => (release?.kind === 'end' ? release.output : null))),
    commits.map(({ release }) => (release?.kind === 'end' ? release.error : null)),
    textArray(commits.map(({ entry }) => entry?.events)),
    textArray(commits.map(({ entry }) => entry?.records)),
    commits.map(({ entry }) => entry?.firstStep),
    commits.map(({ entry }) => entry?.lastStep),
    commits.map(({ usage }) => usage),
    commits.map(({ compensation }) => compensation),
  ];
}

function otherValues(commits: readonly Commit[]): unknown[] {
  const opened = commits.flatMap((commit, index) => commit.opened.map((item) => ({ ...item, place: index + 1 })));
  const closed = commits.flatMap((commit, index) => commit.closed.map((item) => ({ ...item, place: index + 1 })));
  return [
    opened.map(({ place }) => place),
    opened.map(({ id }) => id),
    opened.map(({ number }) => number),
    opened.map(({ kind }) => kind),
    opened.map(({ status }) => status),
    opened.map(({ request }) => request),
    closed.map(({ place }) => place),
    closed.map(({ id }) => id),
    closed.map(({ status }) => status),
    textArray(commits.map(({ snapshot }) => snapshot)),
  ];
}

function denialValues(commits: readonly Commit[]): unknown[] {
  const all = commits.flatMap(({ denials = [] }, index) => denials.map((entry) => ({ ...entry, place: index + 1 })));
  const columns = ['place', 'actor', 'action', 'target', 'details', 'once'] as const;
  return columns.map((column) => all.map((entry) => entry[column]));
}
