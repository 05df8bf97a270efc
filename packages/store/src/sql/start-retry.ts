import type { NewRun } from '@belay/runtime';
import type { Database } from '../database.ts';
import { insertRun, valuesOfRun } from './insert-run.ts';

// The retry is fed by an UPDATE of the run before it, which retention locks to remove it.
const START_RETRY = {
  name: 'start-retry',
  text: `
    WITH earlier AS (
      UPDATE runs SET retried = true WHERE id = $10::uuid AND namespace IS NOT DISTINCT FROM $2::text RETURNING 1
    ) ${insertRun('earlier')}`,
};

export async function startRetry(database: Database, run: NewRun): Promise<void> {
  await database.query(START_RETRY, valuesOfRun(run));
}
