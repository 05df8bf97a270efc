import { SEMANTICS_VERSION } from '@belay/engine';
import type { NewRun } from '@belay/runtime';
import type { Database } from '../database.ts';
import { quarantineOf } from './insert-run.ts';
import { WAKE_DUE } from './wake-timing.ts';

// A worker that was paused may still start a child for a run that has since ended, and nothing would cancel that one.
const CREATE_RUNS = {
  name: 'create-runs',
  text: `
    INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, ancestors, parent_call,
      retry_of, inheritance, retry_operation, job, traceparent, started_by_id, semantics, due_at, quarantined_at)
    SELECT id, namespace, workflow_id, revision, plan_hash, input, started_by, ancestors::uuid[], parent_call,
      retry_of, inheritance, retry_operation, job, traceparent, started_by_id, $16::int, ${WAKE_DUE},
      CASE WHEN parent_call IS NULL THEN ${quarantineOf('n.started_by', 'n.retry_of')}
        ELSE (SELECT p.quarantined_at FROM runs p WHERE p.id = (n.ancestors::uuid[])[cardinality(n.ancestors::uuid[])]) END
    FROM unnest($1::uuid[], $2::text[], $3::text[], $4::int[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[],
      $10::uuid[], $11::text[], $12::uuid[], $13::text[], $14::text[], $15::text[])
      AS n(id, namespace, workflow_id, revision, plan_hash, input, started_by, ancestors, parent_call,
        retry_of, inheritance, retry_operation, job, traceparent, started_by_id)
    WHERE parent_call IS NULL
      OR (SELECT bool_and(above.ended_at IS NULL) FROM runs above WHERE above.id = ANY(n.ancestors::uuid[]))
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
  ]);
}
