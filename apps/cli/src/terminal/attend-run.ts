import { ApiError, type Client, type WorkItem } from '@belay/client';
import { BelayError, messageOf } from '@belay/workflow-model';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { askAbout, canAsk } from './ask.ts';
import { printJson, tell } from './output.ts';
import { Progress } from './progress.ts';
import { summarise } from './summary.ts';

export interface Attendance {
  /** Print the run alone, and no progress. */
  readonly json?: boolean | undefined;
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

async function follow(client: Client, id: string, { json, signal }: Attendance): Promise<void> {
  const progress = new Progress();
  const leftForLater = new AbortController();
  let asking: { stop: AbortController; done: Promise<void> } | undefined;
  const following = { signal: AbortSignal.any([signal, leftForLater.signal]), onConnection: tellConnection };
  try {
    for await (const update of client.runs.follow(id, following)) {
      // Anything that happens, such as another person's answer or a timeout, takes the question away.
      asking?.stop.abort();
      await asking?.done;
      asking = undefined;
      if (!json) progress.show(update);
      if (update.type !== 'work_item_closed' && !(update.type === 'run_status' && update.status === 'waiting'))
        continue;
      const stop = new AbortController();
      const done = answerOne(client, id, stop.signal).then(
        (goOn) => (goOn ? undefined : leftForLater.abort()),
        (error) => (stop.signal.aborted ? undefined : leftForLater.abort(error)),
      );
      asking = { stop, done };
    }
  } catch (error) {
    if (!leftForLater.signal.aborted || (error instanceof Error && error.name !== 'AbortError')) throw error;
  } finally {
    asking?.stop.abort();
  }
}

function tellConnection(state: 'lost' | 'restored'): void {
  tell(state === 'lost' ? 'The server does not answer. Trying again...' : 'The server is back.', 'yellow');
}

/** False if the run is waiting, and nobody here will answer. */
async function answerOne(client: Client, id: string, signal: AbortSignal): Promise<boolean> {
  if ((await client.runs.get(id, { wait: 60, signal })).status !== 'waiting') return true;
  if (!canAsk()) return signal.aborted;
  for (const item of await Array.fromAsync(client.workItems.list({ run_id: id }))) {
    if (await answerItem(client, item, signal)) return true;
  }
  return (await client.runs.get(id, { signal })).status !== 'waiting';
}

async function answerItem(client: Client, item: WorkItem, signal: AbortSignal): Promise<boolean> {
  for (;;) {
    signal.throwIfAborted();
    const output = await askAbout(item, signal);
    if (output === undefined) return false;
    try {
      await client.workItems.complete(item.id, output);
      return true;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      tell(messageOf(error), 'yellow');
      if (error.code !== 'invalid_output') return false;
    }
  }
}
