import { SEMANTICS_VERSION } from '@belay/engine';
import type { NewRun } from '@belay/runtime';
import type { Database } from '../database.ts';
import { WAKE_DUE } from './wake-timing.ts';

const CREATE_RUNS = {
  name: 'create-runs',
  text: `
    INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, semantics, due_at)
    SELECT *, $8::int, ${WAKE_DUE}
    FROM unnest($1::uuid[], $2::text[], $3::text[], $4::int[], $5::text[], $6::text[], $7::text[])
    ORDER BY 1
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
    SEMANTICS_VERSION,
  ]);
}
