import type { RunStatus } from '@belay/engine';
import { PAGE_BYTES, type RunKey, type RunWithRecords, type StoredRun } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';
import { BUDGET } from './budgets.ts';
import { bytesOf, type Sized } from './read-sized.ts';

// Reads runs with the records of a range of steps, cut to `PAGE_BYTES`. A page is filled forwards from its first step,
// and the latest steps backwards from the last. The entries of that starting step do not count against the size, so one
// large entry cannot reduce every page to a single step. Entries are joined with line breaks, which JSON text never
// contains. A run whose payloads are larger than `$6` comes without them.
const READ_RUNS = {
  name: 'read-runs',
  text: `
    SELECT k.n::int, r.id, r.workflow_id AS "workflowId", r.revision, r.plan_hash AS "planHash", r.status,
      r.job, r.usage, r.steps, r.ancestors, r.retry_of AS "retryOf", r.retry_operation AS "retryOperation",
      r.labels, r.idempotency_key AS "idempotencyKey", r.queue, r.state, r.compensation, r.undo_of AS "undoOf",
      (SELECT ${BUDGET} FROM budgets b WHERE b.run_id = r.id) AS budget,
      CASE WHEN r.state = 'held' THEN queue_holders(r.queue::json->>'id') END AS "heldBy",
      r.semantics, r.quarantined_at AS "quarantinedAt", r.started_by_id AS "startedById", r.callers,
      r.started_by AS "startedBy", r.created_at AS "createdAt", r.ended_at AS "endedAt", fits.first, fits.last,
      size.bytes, CASE WHEN size.bytes <= $6 THEN r.input END AS input,
      CASE WHEN size.bytes <= $6 THEN r.output END AS output, CASE WHEN size.bytes <= $6 THEN r.error END AS error,
      (
        SELECT string_agg(j.records, E'\\n' ORDER BY j.seq) FROM journal j
        WHERE j.run_id = r.id AND j.namespace = r.namespace AND $3::int IS DISTINCT FROM 0 AND size.bytes <= $6
          AND j.last_step >= fits.first AND j.first_step <= fits.last
      ) AS records
    FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS k(id, namespace, n)
    JOIN runs r ON r.id = k.id AND r.namespace = k.namespace
    CROSS JOIN LATERAL (
      SELECT COALESCE($4::int, r.steps - $3::int + 1) AS first, COALESCE($5::int, r.steps) AS last, $4::int IS NULL AS latest
    ) asked
    CROSS JOIN LATERAL (
      SELECT COALESCE(max(last_step) FILTER (WHERE asked.latest) + 1, asked.first) AS first,
        COALESCE(min(first_step) FILTER (WHERE NOT asked.latest) - 1, asked.last) AS last
      FROM (
        SELECT first_step, last_step,
          sum(octet_length(records)) OVER (ORDER BY CASE WHEN asked.latest THEN -last_step ELSE first_step END) AS bytes
        FROM journal j
        WHERE j.run_id = r.id AND j.namespace = r.namespace AND last_step >= asked.first AND first_step <= asked.last
          AND $3::int IS DISTINCT FROM 0 AND CASE WHEN asked.latest THEN last_step < asked.last ELSE first_step > asked.first END
      ) sized
      WHERE bytes > ${PAGE_BYTES}
    ) fits
    CROSS JOIN LATERAL (
      SELECT ${bytesOf('r.input', 'r.output', 'r.error')} + COALESCE(sum(octet_length(j.records)), 0) AS bytes
      FROM journal j
      WHERE j.run_id = r.id AND j.namespace = r.namespace AND $3::int IS DISTINCT FROM 0
        AND j.last_step >= fits.first AND j.first_step <= fits.last
    ) size
    WHERE r.id = ANY($1::uuid[])`,
};

export async function readRuns(
  database: Database,
  runs: readonly RunKey[],
  steps: { latest?: number; first?: number; last?: number },
  mostBytes: number,
): Promise<((RunWithRecords & Sized) | null)[]> {
  const rows = await database.query<
    StoredRun & Sized & { n: number; first: number; last: number; records: string | null }
  >(READ_RUNS, [
    runs.map((run) => run.runId),
    runs.map((run) => run.namespace),
    steps.latest,
    steps.first,
    steps.last,
    mostBytes,
  ]);
  return inRequestOrder(rows, runs.length).map(
    (run) =>
      run && { run, bytes: run.bytes, first: run.first, last: run.last, records: run.records?.split('\n') ?? [] },
  );
}

const READ_STATUSES = {
  name: 'read-statuses',
  text: `
    SELECT k.n::int, r.status
    FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS k(id, namespace, n)
    JOIN runs r ON r.id = k.id AND r.namespace = k.namespace
    WHERE r.id = ANY($1::uuid[])`,
};

export async function readStatuses(database: Database, runs: readonly RunKey[]): Promise<(RunStatus | null)[]> {
  const rows = await database.query<{ n: number; status: RunStatus }>(READ_STATUSES, [
    runs.map((run) => run.runId),
    runs.map((run) => run.namespace),
  ]);
  return inRequestOrder(rows, runs.length).map((row) => row?.status ?? null);
}

const READ_LIVE_DESCENDANTS = {
  name: 'read-live-descendants',
  text: `
    SELECT id AS "runId", namespace FROM runs
    WHERE ancestors @> ARRAY[$1::uuid] AND parent_call IS NOT NULL AND ended_at IS NULL
      AND namespace IS NOT DISTINCT FROM $2 AND (status <> 'cancelling' OR compensation IS NOT NULL)
    ORDER BY cardinality(ancestors)`,
};

export function readLiveDescendants(database: Database, { runId, namespace }: RunKey): Promise<RunKey[]> {
  return database.query<RunKey>(READ_LIVE_DESCENDANTS, [runId, namespace]);
}
