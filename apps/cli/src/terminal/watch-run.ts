import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, LaunchedRun, Run } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import type { Connection, RunSource } from '../connection/connection.ts';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { canAsk } from './ask.ts';
import { firstOf } from './first-of.ts';
import { printJson, tell } from './output.ts';
import { Progress } from './progress.ts';
import { describeQueue, summarise } from './summary.ts';
import { WorkItemPrompter } from './work-item-prompter.ts';

const QUEUE_POLL_MS = 1000;

export interface WatchOptions {
  /** Print the run alone, and no progress. */
  readonly json?: boolean | undefined;
  /** Leaves out what happened before this time, so that old steps do not seem to run again. */
  readonly since?: number;
  /** Stops following. The run goes on. */
  readonly signal: AbortSignal;
}

/**
 * Follows a run until it ends or needs an answer that cannot be given at this terminal. Then prints its status and
 * gives the exit code.
 */
export async function watchRun(source: RunSource, id: string, options: WatchOptions): Promise<ExitCode> {
  const { client } = source;
  const run = await follow(source, id, options)
    .catch((error) => {
      if (!options.signal.aborted) throw error;
    })
    .then(() => client.runs.get(id))
    .catch((error: unknown) => {
      if (!(error instanceof BelayError)) throw error;
      const message = `${error.message}\nThe run is not lost. Follow it with: belay runs watch ${id}`;
      throw new BelayError(error.code, message, { cause: error });
    });
  if (options.json) printJson(run);
  else await summarise(source, run);
  const waits = run.status === 'waiting' || (run.queued_for !== undefined && !options.signal.aborted);
  return run.status === 'completed' ? EXIT.ok : waits ? EXIT.waiting : EXIT.failed;
}

function follow(source: RunSource, id: string, { json, since, signal: given }: WatchOptions): Promise<void> {
  const { client } = source;
  const progress = new Progress(since);
  const prompter = new WorkItemPrompter(source, id, progress);
  const watch = async (signal: AbortSignal) => {
    for await (const update of client.runs.follow(id, { signal, onConnection: tellConnection })) {
      if (!json) progress.show(update);
      prompter.notice(update);
    }
  };
  return firstOf(
    given,
    watch,
    (signal) => prompter.promptUntilBlocked(signal),
    (signal) => untilQueueIsBlocked(client, id, signal),
  );
}

/** A script must not hang behind runs that wait for a person or an event, any more than for its own. */
async function untilQueueIsBlocked(client: Client, id: string, signal: AbortSignal): Promise<void> {
  // The task that follows the run reports any trouble with the server.
  const read = (runId: string) => client.runs.get(runId, { signal, steps: false }).catch(() => undefined);
  while (!canAsk()) {
    await sleep(QUEUE_POLL_MS, undefined, { signal });
    const run = await read(id);
    if (run && run.status !== 'queued') break;
    const holders = await Promise.all((run?.queued_for?.held_by ?? []).map(read));
    if (holders.length > 0 && holders.every((holder) => holder?.status === 'waiting')) return;
  }
  if (!signal.aborted) await once(signal, 'abort');
}

export function tellConnection(state: 'lost' | 'restored'): void {
  tell(state === 'lost' ? 'The server does not answer. Trying again...' : 'The server is back.', 'yellow');
}

type Launched = Pick<LaunchedRun, 'id' | 'duplicate' | 'queued_for'> & Partial<Pick<Run, 'root_id'>>;

/** Says so if the launch was a duplicate or is queued, and gives whether it was either. */
export function tellWhyNotStarted({ id, duplicate, queued_for: queue }: Launched): boolean {
  if (duplicate)
    tell(`This is a duplicate: the run ${id} has the same idempotency key, so no new run started.`, 'yellow');
  if (queue) tell(`Run ${id} is queued. ${describeQueue(queue)}`, 'yellow');
  return duplicate === true || queue !== undefined;
}

/** Follows a launch's run, and gives the exit code. Ctrl-C cancels the run, if this command started it. */
export function watchLaunchedRun(
  connection: Connection,
  started: Launched,
  json: boolean | undefined,
): Promise<number> {
  if (!json && !tellWhyNotStarted(started)) tell(`Run ${started.id} started.`, 'dim');
  if (connection.isEmbedded && started.queued_for)
    tell(
      'No server is running, so a run before this one goes on only while a command follows it: belay runs watch ID',
      'yellow',
    );
  connection.keepMoving(started);
  const left = new AbortController();
  void stopRequested().then(async (signal) => {
    if (signal !== 'SIGINT' || started.duplicate) return left.abort();
    tell('\nCancelling the run. Ctrl-C again leaves at once.', 'yellow');
    if (!(await cancelRun(connection.client, started.id))) left.abort();
  });
  return watchRun(connection, started.id, { json, signal: left.signal });
}

/** Cancels the run. If that fails, it prints how to try again and gives false. */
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
