import { SEMANTICS_VERSION } from '@belay/engine';
import type { NewRun } from '@belay/runtime';
import { WAKE_DUE } from './wake-timing.ts';

/** Creates a topmost run only if `guard`, an earlier part of the statement, gives a row. It takes $1 to $13. */
export const insertRun = (guard: string) => `
  INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, job, traceparent,
    retry_of, inheritance, retry_operation, semantics, due_at)
  SELECT $1::uuid, $2::text, $3::text, $4::int, $5::text, $6::text, $7::text, $8::text, $9::text,
    $10::uuid, $11::text, $12::uuid, $13::int, ${WAKE_DUE}
  FROM ${guard}
  ON CONFLICT (id) DO NOTHING`;

export function valuesOfRun(run: Partial<NewRun> = {}): unknown[] {
  const { runId, namespace, workflowId, revision, planHash, input, startedBy, job, traceparent, retry } = run;
  const own = [runId, namespace, workflowId, revision, planHash, input, startedBy, job, traceparent];
  return [...own, retry?.of, retry?.inheritance, retry?.operation, SEMANTICS_VERSION];
}
