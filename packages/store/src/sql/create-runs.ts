import { SEMANTICS_VERSION } from '@belay/engine';
import { auditEntry, type NewRun, TRIGGER_NAMES } from '@belay/runtime';
import type { Database } from '../database.ts';
import { recordAudit, valueOfEntry } from './record-audit.ts';
import { HOLD_RETRIED_CALL } from './tool-calls.ts';

/** The `due_at` of a run that has just been readied: if no worker has claimed it by then, its wake may be lost. */
export const WAKE_DUE = "now() + interval '2 seconds'";

/**
 * SQL for the `quarantined_at` of a new topmost run, given the SQL for its `started_by` and `retry_of`. During a
 * quarantine, two kinds of new run may have run before the restore, and so are quarantined: those that triggers start,
 * and retries of runs from before the quarantine. The retry of a run that ended in quarantine is quarantined too.
 */
const quarantineOf = (startedBy: string, retryOf: string) => `
  CASE WHEN ${startedBy} IN ('${Object.values(TRIGGER_NAMES).join("', '")}') OR ${retryOf} IS NOT NULL THEN (
    SELECT GREATEST(b.quarantined_at, CASE WHEN b.created_at > i.quarantined_at THEN NULL ELSE i.quarantined_at END)
    FROM installation i LEFT JOIN runs b ON b.id = ${retryOf}
  ) END`;

/** Creates a topmost run only if `guard`, an earlier part of the statement, gives a row. It takes $1 to $13, and `valueOfKeys` as the parameter `keys`. */
export const insertRun = (guard: string, keys: string) => `
  INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, started_by_id, job, traceparent,
    retry_of, inheritance, retry_operation, semantics, due_at, quarantined_at, labels, idempotency_key, queue, callers)
  SELECT $1::uuid, $2::text, $3::text, $4::int, $5::text, $6::text, $7::text, $13::text, $8::text, $9::text,
    $10::uuid, $11::text, $12::uuid, ${SEMANTICS_VERSION}, ${WAKE_DUE}, ${quarantineOf('$7::text', '$10::uuid')},
    (${keys}::text[])[1], (${keys}::text[])[2], (${keys}::text[])[3], (${keys}::text[])[4]
  FROM ${guard}
  ON CONFLICT (id) DO NOTHING`;

export function valuesOfRun(run: Partial<NewRun> = {}): unknown[] {
  const { runId, namespace, workflowId, revision, planHash, input, startedBy, startedById, job, traceparent, retry } =
    run;
  const own = [runId, namespace, workflowId, revision, planHash, input, startedBy, job, traceparent];
  return [...own, retry?.of, retry?.inheritance, retry?.operation, startedById];
}

export function valueOfKeys({ keys, callers }: Partial<NewRun> = {}): unknown {
  return keys || callers ? [keys?.labels, keys?.idempotencyKey, keys?.queue, callers] : undefined;
}

// Inserts a batch of runs, and skips ids that exist already. A child is inserted only while none of its ancestors has
// ended. A worker that was paused could otherwise start a child of an ended run, and nothing would ever cancel it.
// What lies above an ancestor that is being undone does not count, since that one waits for its children.
const CREATE_RUNS = {
  name: 'create-runs',
  text: `
    INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, ancestors, parent_call,
      retry_of, inheritance, retry_operation, job, traceparent, started_by_id, semantics, due_at, quarantined_at,
      labels, idempotency_key, queue, undo_of, callers)
    SELECT id, namespace, workflow_id, revision, plan_hash, input, started_by, ancestors::uuid[], parent_call,
      retry_of, inheritance, retry_operation, job, traceparent, started_by_id, $16::int, ${WAKE_DUE},
      CASE WHEN parent_call IS NULL THEN ${quarantineOf('n.started_by', 'n.retry_of')}
        ELSE (SELECT p.quarantined_at FROM runs p WHERE p.id = (n.ancestors::uuid[])[cardinality(n.ancestors::uuid[])]) END,
      labels, idempotency_key, queue, undo_of, callers
    FROM unnest($1::uuid[], $2::text[], $3::text[], $4::int[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[],
      $10::uuid[], $11::text[], $12::uuid[], $13::text[], $14::text[], $15::text[], $17::text[], $18::text[], $19::text[],
      $20::uuid[], $21::text[])
      AS n(id, namespace, workflow_id, revision, plan_hash, input, started_by, ancestors, parent_call,
        retry_of, inheritance, retry_operation, job, traceparent, started_by_id, labels, idempotency_key, queue, undo_of, callers)
    WHERE parent_call IS NULL
      OR (
        SELECT (array_agg(above.ended_at IS NULL ORDER BY cardinality(above.ancestors) DESC)
          FILTER (WHERE above.ended_at IS NOT NULL OR above.compensation = 'undoing'))[1] IS NOT FALSE AND count(*) > 0
        FROM runs above WHERE above.id = ANY(n.ancestors::uuid[])
      )
    ORDER BY id
    ON CONFLICT (id) DO NOTHING`,
};

export async function createRuns(database: Database, runs: readonly NewRun[]): Promise<void> {
  await database.query(CREATE_RUNS, [
    runs.map((run) => run.runId),
    runs.map((run) => run.namespace),
    runs.map((run) => run.workflowId),
    runs.map((run) => run.revision),
    runs.map((run) => run.planHash),
    runs.map((run) => run.input),
    runs.map((run) => run.startedBy),
    runs.map((run) => `{${run.lineage?.ancestors.join() ?? ''}}`),
    runs.map((run) => run.lineage?.parentCall),
    runs.map((run) => run.retry?.of),
    runs.map((run) => run.retry?.inheritance),
    runs.map((run) => run.retry?.operation),
    runs.map((run) => run.job),
    runs.map((run) => run.traceparent),
    runs.map((run) => run.startedById),
    SEMANTICS_VERSION,
    runs.map((run) => run.keys?.labels),
    runs.map((run) => run.keys?.idempotencyKey),
    runs.map((run) => run.keys?.queue),
    runs.map((run) => run.undoOf),
    runs.map((run) => run.callers),
  ]);
}

// The retry is inserted only if the UPDATE of the earlier run succeeds. Retention locks that same row before deleting
// it, so the two cannot interleave.
const START_RETRY = {
  name: 'start-retry',
  text: `
    WITH earlier AS (
      UPDATE runs SET retried = true WHERE id = $10::uuid AND namespace IS NOT DISTINCT FROM $2::text RETURNING 1
    ), made AS (${insertRun('earlier', '$14')} RETURNING namespace, retry_of, workflow_id), ${HOLD_RETRIED_CALL}
    ${recordAudit('$15', 'SELECT * FROM made')}`,
};

export async function startRetry(database: Database, run: NewRun): Promise<void> {
  const { runId, startedBy: name, startedById: id, revision, planHash, retry } = run;
  const details = { retry_id: runId, from_step: retry?.fromStep, revision, plan_hash: planHash };
  const entry = retry && auditEntry({ name, id }, 'run.retried', retry.of, details);
  await database.query(START_RETRY, [...valuesOfRun(run), valueOfKeys(run), valueOfEntry(entry)]);
}
