import type { Lease } from '@belay/runtime';
import type { Database } from '../database.ts';

const CLOSE_RUN = {
  name: 'close-run',
  text: `
    UPDATE runs SET state = 'ended', due_at = NULL
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2 AND epoch = $3 AND ended_at IS NOT NULL`,
};

export async function closeRun(database: Database, { runId, namespace, epoch }: Lease): Promise<void> {
  await database.query(CLOSE_RUN, [runId, namespace, epoch]);
}
