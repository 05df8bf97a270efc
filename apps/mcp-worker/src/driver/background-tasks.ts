// What a worker does for a run apart from its calls and its commits. Each task may be done twice without harm.

import type { Command, Failure, RemoteOutcome } from '@belay/engine';
import { type ClaimedRun, type Commit, encodeEntry, type RunKey, workItemId } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { fitToRecord } from '../calls/send-call.ts';
import { throughOutages } from '../through-outages.ts';
import type { Sender, WorkerContext } from '../worker-context.ts';
import type { Timer } from './release-policy.ts';
import { leaveAllThreads } from './threads.ts';

type CommandOf<Type> = Extract<Command, { type: Type }>;

/**
 * A timeout closes its work item in the database, and reaches the run through its inbox, just as an answer does. The
 * item's row thus decides which came first, and whoever answers is told truly whether the answer counted.
 */
export function expireItem(
  { signals }: WorkerContext,
  run: RunKey,
  { path, at }: Timer,
  item: number,
): Promise<boolean> {
  const closing = { id: workItemId(run.runId, item), status: 'expired', output: null, by: null } as const;
  return signals.send(run, { type: 'timer_fired', path, at }, closing);
}

/** Completes a work item with the answer of the agent that it was handed to. */
export function answerItem(
  { signals }: WorkerContext,
  run: RunKey,
  command: CommandOf<'answer_item'>,
): Promise<boolean> {
  const { path, item, output, by } = command;
  const closing = { id: workItemId(run.runId, item), status: 'completed', output: JSON.stringify(output), by } as const;
  // The answer has been checked against its item, and not yet against the tool's own schemas.
  return signals.send(run, { type: 'item_answered', path, item, output, by, unchecked: true, at: Date.now() }, closing);
}

/** Cancels a child run, or another agent's task. The run hears how that ended through its inbox. */
export async function cancelRemote(
  context: WorkerContext,
  sender: Sender,
  command: CommandOf<'cancel_remote'>,
): Promise<unknown> {
  const { path, round, task } = command;
  if (!task) return context.children.cancel(sender, command);
  const prepared = await context.connector.prepare(task.target, sender, context.givenUp);
  const ended = prepared.kind === 'prepared' ? await prepared.cancel?.(task.state) : undefined;
  const recorded = ended && fitToRecord(context, sender, ended);
  const outcome: RemoteOutcome =
    recorded?.kind === 'result' || recorded?.kind === 'error' || recorded?.kind === 'refused'
      ? recorded
      : { kind: 'refused', code: 'not_cancelled', message: 'The task could not be told to stop.', uncertain: true };
  return context.signals.send(sender, { type: 'remote_ended', path, round, outcome, at: Date.now() });
}

/**
 * Tells an ended run's parent, and cancels its children. If that fails, the lease expires and the next worker tries.
 * `mayHoldThreads` is for a run that may have ended without the engine.
 */
export function notifyFamilyOfEnd(
  context: WorkerContext,
  run: ClaimedRun,
  mayHoldThreads = run.hasEnded,
): Promise<void> {
  const { children, givenUp, logger } = context;
  const notify = async () => {
    if (mayHoldThreads) await leaveAllThreads(context, run);
    await children.ends.notifyFamilyOfEnd(run);
  };
  return throughOutages(notify, givenUp).catch((error) =>
    logger.warn({ run_id: run.runId, reason: messageOf(error) }, "A run's family has yet to be told of its end"),
  );
}

/** Gives up a run that was claimed and never loaded, so that another worker can take it at once. */
export function handBack({ journal, givenUp }: WorkerContext, run: ClaimedRun): Promise<void> {
  return throughOutages(() => journal.handBack(run), givenUp);
}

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
    compensation: 'abandoned',
    inboxConsumed,
    progressed: false,
    opened: [],
    closed: [],
    release: { kind: 'end', output: 'null', error: JSON.stringify(error), hasFamily: true },
  });
  const isRefused = (entry: Commit['entry']) =>
    new Promise<boolean>((resolve) => {
      const takeCommit = () => ending(entry);
      context.commits.schedule({ takeCommit, committed: () => resolve(false), commitFailed: () => resolve(true) });
    });
  // If it is the journal entry that cannot be written, the run ends without one. If that fails too, the next worker tries.
  if (await isRefused(encodeEntry([], [{ type: 'run_status', status: 'failed', at: Date.now() }])))
    await isRefused(null);
  await notifyFamilyOfEnd(context, run, true);
}

export function internalFailure(error: unknown): Failure {
  return { code: 'internal_error', message: `Belay could not go on with the run: ${messageOf(error)}`, step: null };
}
