import { SEMANTICS_VERSION } from '@belay/engine';
import type { ClaimedRun, RunKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

// Only a ready run can be claimed, so a repeated or stale wake does nothing. Runs are locked in id order.
// A run of an earlier version takes this one's, which keeps that version's workers from it.
const CLAIM_RUNS = {
  name: 'claim-runs',
  text: `
    WITH locked AS MATERIALIZED (
      SELECT id FROM runs WHERE id = ANY($1::uuid[]) ORDER BY id FOR NO KEY UPDATE
    )
    UPDATE runs r
    SET state = 'leased', epoch = r.epoch + 1, semantics = $4, due_at = now() + $3::int * interval '1 millisecond'
    FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS w(id, namespace, n) JOIN locked USING (id)
    WHERE r.id = w.id AND r.id = ANY($1::uuid[]) AND r.namespace = w.namespace
      AND r.state = 'ready' AND r.semantics BETWEEN 1 AND $4
    RETURNING w.n::int, r.id AS "runId", r.namespace, r.epoch, r.plan_hash AS "planHash", r.job, r.input, r.recoveries,
      r.ancestors, r.parent_call AS "parentCall", r.started_by AS "startedBy", r.started_by_id AS "startedById",
      r.quarantined_at AS "quarantinedAt", r.ended_at IS NOT NULL AS "hasEnded",
      r.journal_seq AS "journalSeq", r.inbox_count AS "inboxCount", r.inbox_consumed AS "inboxConsumed",
      r.traceparent, CASE WHEN r.status = 'queued' THEN r.inheritance END AS inheritance`,
};

export async function claimRuns(
  database: Database,
  runs: readonly RunKey[],
  leaseMs: number,
): Promise<(ClaimedRun | null)[]> {
  const rows = await database.query<ClaimedRun & { n: number }>(CLAIM_RUNS, [
    runs.map((run) => run.runId),
    runs.map((run) => run.namespace),
    leaseMs,
    SEMANTICS_VERSION,
  ]);
  return inRequestOrder(rows, runs.length);
}
