import type { Client } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import { tell } from './output.ts';

/** False if the run may still go on, which has then been said. */
export async function cancelRun(client: Client, id: string): Promise<boolean> {
  try {
    await client.runs.cancel(id);
    return true;
  } catch (error) {
    if (error instanceof BelayError && error.code === 'run_ended') return true;
    tell(`The run was not cancelled. Try again with: belay runs cancel ${id}`, 'red');
    return false;
  }
}
