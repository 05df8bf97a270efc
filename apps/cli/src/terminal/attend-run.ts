import { ApiError, type Client, type Run, type WorkItem } from '@belay/client';
import { messageOf } from '@belay/workflow-model';
import { EXIT, type ExitCode } from '../exit-codes.ts';
import { askAbout, canAsk } from './ask.ts';
import { printJson, tell } from './output.ts';
import { Progress } from './progress.ts';

export interface Attendance {
  /** Print the run alone, and no progress. */
  readonly json?: boolean | undefined;
  /** Stops following. The run goes on. */
  readonly signal: AbortSignal;
}

/** Follows a run until it ends or needs someone who is not here, prints how it stands, and gives the exit code. */
export async function attendRun(client: Client, id: string, attendance: Attendance): Promise<ExitCode> {
  await follow(client, id, attendance).catch((error) => {
    if (!attendance.signal.aborted) throw error;
  });
  const run = await client.runs.get(id);
  if (attendance.json) printJson(run);
  else await summarise(client, run);
  return run.status === 'completed' ? EXIT.ok : run.status === 'waiting' ? EXIT.waiting : EXIT.failed;
}

async function follow(client: Client, id: string, { json, signal }: Attendance): Promise<void> {
  const progress = new Progress();
  const leftForLater = new AbortController();
  let asking: { stop: AbortController; done: Promise<void> } | undefined;
  try {
    for await (const update of client.runs.follow(id, AbortSignal.any([signal, leftForLater.signal]))) {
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

async function summarise(client: Client, run: Run): Promise<void> {
  if (run.status === 'completed') {
    tell(`Run ${run.id} completed.`, 'bold');
    return printJson(run.output);
  }
  if (run.error)
    return tell(
      `Run ${run.id} failed${run.error.step === null ? '' : ` at ${run.error.step}`}: ${run.error.message}`,
      'red',
    );
  if (run.status === 'cancelled') return tell(`Run ${run.id} was cancelled.`, 'yellow');
  if (run.status !== 'waiting')
    return tell(`Run ${run.id} is still ${run.status}. Follow it with: belay runs watch ${run.id}`);
  tell(`Run ${run.id} is waiting for someone:`, 'bold');
  for await (const item of client.workItems.list({ run_id: run.id })) {
    const how = {
      approval: `approve|reject ${item.id}`,
      input: `complete ${item.id} --output JSON`,
      unknown_outcome: `complete ${item.id} --output '{"resolution": "retry|fail|result"}'`,
    }[item.kind];
    tell(`  ${item.path}: ${item.prompt}\n    belay items ${how}`);
  }
}
