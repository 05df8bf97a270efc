import type { RunKey } from '@belay/runtime';
import type { Database } from '../database.ts';

// It reads through the backlog, so only a full worker asks, and at most once a second.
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
