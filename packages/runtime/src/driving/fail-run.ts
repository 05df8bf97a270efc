import type { Failure } from '@belay/engine';
import { messageOf } from '@belay/workflow-model';
import { encodeEntry } from '../journal/entry-codec.ts';
import { throughOutages } from '../outage.ts';
import type { ClaimedRun, Commit } from '../ports/journal-store.ts';
import type { WorkerContext } from './worker-context.ts';

/** Ends a run without the engine, for one whose state cannot be loaded, advanced or stored. */
export async function failRun(
  context: WorkerContext,
  run: ClaimedRun,
  journalSeq: () => number,
  failure: Failure,
  level: 'error' | 'warn' = 'error',
): Promise<void> {
  const { runId, namespace, epoch, inboxConsumed } = run;
  const error = { ...failure, message: context.secrets.text(failure.message) };
  context.logger[level]({ run_id: runId, code: error.code }, error.message);
  const ending = (entry: Commit['entry']): Commit => ({
    runId,
    namespace,
    epoch,
    afterSeq: journalSeq(),
    entry,
    snapshot: null,
    status: 'failed',
    steps: 0,
    inboxConsumed,
    progressed: false,
    opened: [],
    closed: [],
    release: { kind: 'end', output: 'null', error: JSON.stringify(error), hasAfterword: true },
  });
  const isRefused = (entry: Commit['entry']) =>
    new Promise<boolean>((resolve) => {
      const takeCommit = () => ending(entry);
      context.commits.schedule({ takeCommit, committed: () => resolve(false), commitFailed: () => resolve(true) });
    });
  // The journal may be the very thing that refuses the run. If its row does too, the next worker tries.
  if (await isRefused(encodeEntry([], [{ type: 'run_status', status: 'failed', at: Date.now() }])))
    await isRefused(null);
  await afterword(context, run);
}

export function internalFailure(error: unknown): Failure {
  return { code: 'internal_error', message: `Belay could not go on with the run: ${messageOf(error)}`, step: null };
}

/** If it fails, the lease expires and the next worker tries. */
export function afterword({ children, givenUp, logger }: WorkerContext, run: ClaimedRun): Promise<void> {
  return throughOutages(() => children.afterword(run), givenUp).catch((error) =>
    logger.warn({ run_id: run.runId, reason: messageOf(error) }, "A run's family has yet to be told of its end"),
  );
}
