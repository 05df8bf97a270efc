import type { SweepRequest, Swept } from '@belay/runtime';
import type { Database } from '../database.ts';
import { WAKE_DUE } from './create-runs.ts';

/**
 * It skips locked rows, so it waits for nobody and any number of schedulers can run it. Taking a lease away raises the
 * epoch, which fences its holder. It serves all namespaces, and each wake carries its own.
 */
const SWEEP_RUNS = {
  name: 'sweep-runs',
  text: `
    UPDATE runs SET
      state = 'ready',
      epoch = epoch + (state = 'leased')::int,
      recoveries = recoveries + (state = 'leased')::int,
      wake_generation = wake_generation + 1,
      due_at = ${WAKE_DUE}
    WHERE id = ANY(ARRAY(
      SELECT id FROM runs
      WHERE state = ANY($1::run_state[]) AND due_at <= now() - $2::float8 * interval '1 millisecond'
        AND ($4::uuid IS NULL OR COALESCE(ancestors[1], id) = $4::uuid)
      ORDER BY state, due_at
      LIMIT $3
      FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id AS "runId", namespace, wake_generation AS generation,
      (SELECT before.state = 'leased' FROM runs before WHERE before.id = runs.id) AS "wasLeased"`,
};

export function sweepRuns(database: Database, { states, overdueMs, limit, rootId }: SweepRequest): Promise<Swept[]> {
  return database.query<Swept>(SWEEP_RUNS, [states, overdueMs, limit, rootId]);
}

const HAS_EXPIRED_LEASE = {
  name: 'has-expired-lease',
  text: `
    SELECT FROM runs WHERE state = 'leased' AND due_at <= now() AND ($1::uuid IS NULL OR COALESCE(ancestors[1], id) = $1::uuid)
    LIMIT 1`,
};

export async function hasExpiredLease(database: Database, rootId: string | undefined): Promise<boolean> {
  return (await database.query(HAS_EXPIRED_LEASE, [rootId])).length > 0;
}
