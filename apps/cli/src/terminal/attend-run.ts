import type { Client } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { firstOf } from './first-of.ts';
import { printJson, tell } from './output.ts';
import { Progress } from './progress.ts';
import { summarise } from './summary.ts';
import { WorkItemPrompter } from './work-item-prompter.ts';

export interface Attendance {
  /** Print the run alone, and no progress. */
  readonly json?: boolean | undefined;
  /** Leaves out what happened before this time, so that old steps do not seem to run again. */
  readonly since?: number;
  /** Stops following. The run goes on. */
  readonly signal: AbortSignal;
}

/** Follows a run until it ends or needs someone who is not here, prints how it stands, and gives the exit code. */
export async function attendRun(client: Client, id: string, attendance: Attendance): Promise<ExitCode> {
  const run = await follow(client, id, attendance)
    .catch((error) => {
      if (!attendance.signal.aborted) throw error;
    })
    .then(() => client.runs.get(id))
    .catch((error: unknown) => {
      if (!(error instanceof BelayError)) throw error;
      const message = `${error.message}\nThe run is not lost. Follow it with: belay runs watch ${id}`;
      throw new BelayError(error.code, message, { cause: error });
    });
  if (attendance.json) printJson(run);
  else await summarise(client, run);
  return run.status === 'completed' ? EXIT.ok : run.status === 'waiting' ? EXIT.waiting : EXIT.failed;
}

function follow(client: Client, id: string, { json, since, signal: given }: Attendance): Promise<void> {
  const progress = new Progress(since);
  const prompter = new WorkItemPrompter(client, id, progress);
  const watch = async (signal: AbortSignal) => {
    for await (const update of client.runs.follow(id, { signal, onConnection: tellConnection })) {
      if (!json) progress.show(update);
      prompter.notice(update);
    }
  };
  return firstOf(given, watch, (signal) => prompter.attend(signal));
}

export function tellConnection(state: 'lost' | 'restored'): void {
  tell(state === 'lost' ? 'The server does not answer. Trying again...' : 'The server is back.', 'yellow');
}
