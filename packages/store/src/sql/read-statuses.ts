import type { RunStatus } from '@belay/engine';
import type { RunKey } from '@belay/runtime';
import { type Database, inRequestOrder } from '../database.ts';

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
