import type { RunKey, RunWithRecords, StoredRun } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

// JSON text holds no raw line break, so one can part the entries without any escaping.
const READ_RUNS = {
  name: 'read-runs',
  text: `
    SELECT k.n::int, r.id, r.workflow_id AS "workflowId", r.revision, r.plan_hash AS "planHash", r.status, r.input,
      r.output, r.error, r.usage, r.steps, r.ancestors,
      r.started_by AS "startedBy", r.created_at AS "createdAt", r.ended_at AS "endedAt",
      (
        SELECT string_agg(j.records, E'\\n' ORDER BY j.seq) FROM journal j
        WHERE j.run_id = r.id AND j.namespace = r.namespace 
          AND j.last_step >= COALESCE($4::int, r.steps - $3::int + 1) AND j.first_step <= COALESCE($5::int, r.steps)
      ) AS records
    FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS k(id, namespace, n)
    JOIN runs r ON r.id = k.id AND r.namespace = k.namespace
    WHERE r.id = ANY($1::uuid[])`,
};

export async function readRuns(
  database: Database,
  runs: readonly RunKey[],
  steps: { latest?: number; first?: number; last?: number },
): Promise<(RunWithRecords | null)[]> {
  const rows = await database.query<StoredRun & { n: number; records: string | null }>(READ_RUNS, [
    runs.map((run) => run.runId),
    runs.map((run) => run.namespace),
    steps.latest,
    steps.first,
    steps.last,
  ]);
  return inRequestOrder(rows, runs.length).map((run) => run && { run, records: run.records?.split('\n') ?? [] });
}
