import { SEMANTICS_VERSION } from '@belay/engine';
import { type ClaimedRun, type Lease, type RunKey, type RunStart, SMALL_RUN_BYTES } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

const INHERITANCE = `CASE WHEN r.status = 'queued' THEN r.inheritance END`;
const START = `json_build_object('input', r.input, 'inheritance', ${INHERITANCE})`;
// Postgres knows a stored text's length without reading it.
const START_BYTES = `octet_length(r.input)::float8 + COALESCE(octet_length(${INHERITANCE}), 0)`;
const STORED_BYTES = `
  COALESCE((SELECT octet_length(state) FROM snapshots WHERE run_id = r.id), 0)
  + (SELECT COALESCE(sum(octet_length(events) + octet_length(records)), 0) FROM journal
    WHERE run_id = r.id AND seq > COALESCE((SELECT seq FROM snapshots WHERE run_id = r.id), 0))
  + (SELECT COALESCE(sum(octet_length(event)), 0) FROM inbox WHERE run_id = r.id AND seq > r.inbox_consumed)`;

/** A retry stays in the A2A conversation of its first attempt, and so on the same threads. */
const FIRST_ATTEMPT = `CASE WHEN r.retry_of IS NULL THEN r.id ELSE (
  WITH RECURSIVE attempts(id, earlier) AS (
    SELECT r.id, r.retry_of UNION ALL SELECT earlier, (SELECT retry_of FROM runs WHERE id = a.earlier) FROM attempts a WHERE earlier IS NOT NULL
  ) SELECT id FROM attempts WHERE earlier IS NULL
) END`;

// Only a ready run can be claimed, so a repeated or stale wake does nothing. Runs are locked in id order. The claim
// raises the run's semantics version to this one's, so that workers of an older version can no longer take it.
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
    RETURNING w.n::int, r.id AS "runId", r.namespace, r.epoch, r.plan_hash AS "planHash", r.job, r.recoveries,
      r.ancestors, r.parent_call AS "parentCall", r.started_by AS "startedBy", r.started_by_id AS "startedById",
      r.workflow_id AS "workflowId", r.idempotency_key IS NOT NULL AS "mayBeFollowed", r.queue IS NOT NULL AS "hasQueue",
      CASE WHEN r.journal_seq = 0 THEN (
        SELECT COALESCE(t.conversation, t.context_id) FROM tasks t WHERE t.run_id = ${FIRST_ATTEMPT} AND NOT t.joined LIMIT 1
      ) END AS "contextId",
      CASE WHEN r.parent_call IS NOT NULL THEN (
        SELECT min(CASE WHEN b.cost IS NULL THEN 'tokens' ELSE 'cost' END) FROM budgets b WHERE b.run_id = ANY(r.ancestors)
      ) END AS "budgetAbove",
      r.quarantined_at AS "quarantinedAt", r.ended_at IS NOT NULL AS "hasEnded",
      r.journal_seq AS "journalSeq", r.inbox_count AS "inboxCount", r.inbox_consumed AS "inboxConsumed",
      r.traceparent, r.callers, r.revision, CASE WHEN ${START_BYTES} <= ${SMALL_RUN_BYTES} THEN ${START} END AS start,
      ${START_BYTES} + CASE WHEN r.journal_seq + r.inbox_count = 0 THEN 0 ELSE ${STORED_BYTES} END AS bytes`,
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

const READ_START = {
  name: 'read-start',
  text: `SELECT r.input, ${INHERITANCE} AS inheritance FROM runs r WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2`,
};

export async function readStart(database: Database, { runId, namespace }: RunKey): Promise<RunStart> {
  const [start] = await database.query<RunStart>(READ_START, [runId, namespace]);
  if (!start) throw new Error(`The run ${runId} is not in the database.`);
  return start;
}

// This scans the backlog, so only a worker with no free slot runs it, and at most once a second.
const READ_READY_RUNS = {
  name: 'read-ready-runs',
  text: `
    SELECT id AS "runId", namespace FROM runs
    WHERE state = 'ready' AND due_at IS NOT NULL AND namespace <> ALL($1::text[])
    ORDER BY due_at LIMIT $2`,
};

export function readReadyRuns(database: Database, except: readonly string[], limit: number): Promise<RunKey[]> {
  return database.query<RunKey>(READ_READY_RUNS, [except, limit]);
}

// A lease that has expired but not been swept is still its holder's. Runs are locked in id order.
const RENEW_LEASES = {
  name: 'renew-leases',
  text: `
    WITH locked AS MATERIALIZED (
      SELECT id FROM runs WHERE id = ANY($1::uuid[]) ORDER BY id FOR NO KEY UPDATE
    )
    UPDATE runs r
    SET due_at = now() + $4::int * interval '1 millisecond'
    FROM unnest($1::uuid[], $2::text[], $3::int[]) WITH ORDINALITY AS l(id, namespace, epoch, n) JOIN locked USING (id)
    WHERE r.id = l.id AND r.id = ANY($1::uuid[]) AND r.namespace = l.namespace AND r.epoch = l.epoch AND r.state = 'leased'
    RETURNING l.n::int, r.inbox_count AS "inboxCount"`,
};

export async function renewLeases(
  database: Database,
  leases: readonly Lease[],
  leaseMs: number,
): Promise<({ inboxCount: number } | null)[]> {
  const rows = await database.query<{ n: number; inboxCount: number }>(RENEW_LEASES, [
    leases.map((lease) => lease.runId),
    leases.map((lease) => lease.namespace),
    leases.map((lease) => lease.epoch),
    leaseMs,
  ]);
  return inRequestOrder(rows, leases.length);
}

const CLOSE_RUN = {
  name: 'close-run',
  text: `
    UPDATE runs SET state = 'ended', due_at = NULL
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND epoch = $3 AND ended_at IS NOT NULL`,
};

export async function closeRun(database: Database, { runId, namespace, epoch }: Lease): Promise<void> {
  await database.query(CLOSE_RUN, [runId, namespace, epoch]);
}

const HAND_BACK_RUN = {
  name: 'hand-back-run',
  text: `
    UPDATE runs SET state = 'parked', due_at = now()
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND epoch = $3 AND state = 'leased'`,
};

export async function handBackRun(database: Database, { runId, namespace, epoch }: Lease): Promise<void> {
  await database.query(HAND_BACK_RUN, [runId, namespace, epoch]);
}
