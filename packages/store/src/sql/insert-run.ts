import { SEMANTICS_VERSION } from '@belay/engine';
import { type NewRun, TRIGGER_NAMES } from '@belay/runtime';
import { WAKE_DUE } from './wake-timing.ts';

/**
 * The quarantine of a new topmost run, given the SQL for its `started_by` and `retry_of`. While there is one, what a
 * trigger starts may have run before, and so may the retry of a run that is older than it. A run that ended in
 * quarantine was never released, and passes it on to its retry.
 */
export const quarantineOf = (startedBy: string, retryOf: string) => `
  CASE WHEN ${startedBy} IN ('${Object.values(TRIGGER_NAMES).join("', '")}') OR ${retryOf} IS NOT NULL THEN (
    SELECT GREATEST(b.quarantined_at, CASE WHEN b.created_at > i.quarantined_at THEN NULL ELSE i.quarantined_at END)
    FROM installation i LEFT JOIN runs b ON b.id = ${retryOf}
  ) END`;

/** Creates a topmost run only if `guard`, an earlier part of the statement, gives a row. It takes $1 to $13. */
export const insertRun = (guard: string) => `
  INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, started_by_id, job, traceparent,
    retry_of, inheritance, retry_operation, semantics, due_at, quarantined_at)
  SELECT $1::uuid, $2::text, $3::text, $4::int, $5::text, $6::text, $7::text, $13::text, $8::text, $9::text,
    $10::uuid, $11::text, $12::uuid, ${SEMANTICS_VERSION}, ${WAKE_DUE}, ${quarantineOf('$7::text', '$10::uuid')}
  FROM ${guard}
  ON CONFLICT (id) DO NOTHING`;

export function valuesOfRun(run: Partial<NewRun> = {}): unknown[] {
  const { runId, namespace, workflowId, revision, planHash, input, startedBy, startedById, job, traceparent, retry } =
    run;
  const own = [runId, namespace, workflowId, revision, planHash, input, startedBy, job, traceparent];
  return [...own, retry?.of, retry?.inheritance, retry?.operation, startedById];
}
