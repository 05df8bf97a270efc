import type { Run } from '@belay/client';
import type { Connection } from '../connection/connection.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { attendRun } from './attend-run.ts';
import { cancelRun } from './cancel-run.ts';
import { tell } from './output.ts';

/** Sees a run that this command has started to its end, and gives the exit code. Ctrl-C cancels the run. */
export function attendLaunch(connection: Connection, started: Run, json: boolean | undefined): Promise<number> {
  if (!json) tell(`Run ${started.id} started.`, 'dim');
  connection.keepMoving(started);
  const left = new AbortController();
  void stopRequested().then(async (signal) => {
    if (signal !== 'SIGINT') return left.abort();
    tell('\nCancelling the run. Ctrl-C again leaves at once.', 'yellow');
    if (!(await cancelRun(connection.client, started.id))) left.abort();
  });
  return attendRun(connection.client, started.id, { json, signal: left.signal });
}
