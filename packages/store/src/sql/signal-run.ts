import type { RunEvent } from '@belay/engine';
import { type Actor, type ItemClosing, type RunKey, type Signalled } from '@belay/runtime';
import type { Database } from '../database.ts';
import { WAKE_DUE } from './create-runs.ts';
import { entryOfSignal, recordAudit, valueOfEntry } from './record-audit.ts';

/** A run that waits for a place in its queue is woken only to be cancelled. Other signals stay in its inbox. */
const WAKES = `(r.state = 'parked' OR (r.state = 'held' AND $4::bool))`;

/**
 * Lock order: the run, then its work item.
 *
 * One statement closes the item, bumps the inbox counter, readies the run and inserts the signal. The counter numbers
 * the inbox under the run's lock, so rows become visible in order.
 *
 * A run that is being cancelled takes only the answers that undoing it may need.
 *
 * No index serves `IS NOT DISTINCT FROM` or `completed_at`. With `=` and `status`, old statistics can lead to a plan
 * that reads all the runs or open items of the namespace.
 */
const signalling = (name: string, moreParts = '') => ({
  name,
  text: `
    WITH locked AS MATERIALIZED (
      SELECT id, status, compensation FROM runs
      WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND ended_at IS NULL
      FOR NO KEY UPDATE
    ), item AS (
      UPDATE work_items w SET status = $6::work_item_status, output = $7, completed_by = $8,
        completed_at = CASE WHEN $6::work_item_status <> 'open' THEN now() END,
        changes = w.changes + 1, answers = COALESCE($11, w.answers), version = COALESCE($12::int, w.version),
        noticed = w.noticed AND ($6::work_item_status <> 'open' OR w.version = $12::int)
      FROM locked
      WHERE w.id = $5::uuid AND w.namespace = $2 AND w.run_id = locked.id AND w.completed_at IS NULL
        AND w.changes = COALESCE($10::int, w.changes)
        AND (locked.status <> 'cancelling' OR locked.compensation = 'undoing'
          OR (locked.compensation = 'possible' AND w.kind IN ('unknown_outcome', 'authorization')))
      RETURNING w.id
    ), run AS (
      UPDATE runs r SET
        inbox_count = r.inbox_count + 1,
        status = CASE WHEN $4::bool THEN 'cancelling' WHEN r.status = 'waiting' THEN 'running' ELSE r.status END,
        state = CASE WHEN ${WAKES} THEN 'ready' ELSE r.state END,
        quarantined_at = CASE WHEN r.quarantined_at <= $9::timestamptz THEN NULL ELSE r.quarantined_at END,
        wake_generation = r.wake_generation + ${WAKES}::int,
        due_at = CASE WHEN ${WAKES} THEN ${WAKE_DUE} ELSE r.due_at END
      FROM locked
      WHERE r.id = $1 AND r.id = locked.id AND ($5::uuid IS NULL OR EXISTS (SELECT FROM item))
      RETURNING r.inbox_count, r.state, r.wake_generation, r.journal_seq, r.ancestors, r.parent_call, locked.status AS was,
        r.idempotency_key, r.workflow_id
    ), entry AS (
      INSERT INTO inbox (run_id, seq, namespace, event) SELECT $1, inbox_count, $2, $3 FROM run
    )${moreParts}
    SELECT state = 'ready' AS ready, wake_generation AS generation, was = 'waiting' AS "wasWaiting",
      inbox_count + journal_seq AS version, ancestors, parent_call AS "parentCall",
      idempotency_key IS NOT NULL AS "mayBeFollowed"
    FROM run`,
});

const SIGNAL_RUN = signalling('signal-run');
// `$14` marks a plain cancel, which changes nothing for a run that is being cancelled already.
const SIGNAL_AND_AUDIT = signalling(
  'signal-run-audited',
  `, audit AS (${recordAudit('$13', "SELECT $2, $1, workflow_id FROM run WHERE NOT ($14::bool AND was = 'cancelling')")})`,
);

export async function signalRun(
  database: Database,
  { runId, namespace }: RunKey,
  event: RunEvent,
  closing?: ItemClosing,
  actor?: Actor,
): Promise<Signalled | null> {
  const entry = await entryOfSignal(database, { runId, namespace }, event, closing, actor);
  const statement = entry ? SIGNAL_AND_AUDIT : SIGNAL_RUN;
  const [row] = await database.query<Omit<Signalled, 'wake'> & { ready: boolean; generation: number }>(statement, [
    runId,
    namespace,
    JSON.stringify(event),
    event.type === 'cancel_requested',
    closing?.id,
    closing?.status,
    closing?.status === 'open' ? null : closing?.output,
    closing?.status === 'open' ? null : closing?.by,
    event.type === 'released' ? new Date(event.since) : null,
    closing?.tally?.seenChanges,
    closing?.tally?.answers,
    closing?.tally?.version,
    ...(entry ? [valueOfEntry(entry), event.type === 'cancel_requested' && event.compensate !== false] : []),
  ]);
  if (!row) return null;
  const { ready, generation, ...signalled } = row;
  return { ...signalled, wake: ready ? { runId, namespace, generation } : null };
}
