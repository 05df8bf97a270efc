// Carries out a run's commands for threads. Each may be done twice without harm.

import { hasEnded, type LeaveThread, type Signal, type TakeThread, type ThreadAnswer } from '@belay/engine';
import type { ClaimedRun, NewThreadEntry, RunKey } from '@belay/runtime';
import { isJsonObject, type Json } from '@belay/workflow-model';
import { isDeadlock } from '../children/deadlock.ts';
import type { WorkerContext } from '../worker-context.ts';

/** Gives the answer for the engine, or null if the worker has lost the run. */
export async function obeyThreadCommand(
  context: WorkerContext,
  run: ClaimedRun,
  command: TakeThread | LeaveThread,
): Promise<Signal | null> {
  const { path } = command;
  if (command.type === 'leave_thread') {
    await leave(context, run, command.holder, storedForm(command.entry));
    return { type: 'thread_left', path };
  }
  const answer = await take(context, run, command);
  return answer && { type: 'thread_looked_up', path, look: command.look, answer };
}

/** For a run that ended without the engine, which would have left each line itself. */
export async function leaveAllThreads(context: WorkerContext, run: RunKey): Promise<void> {
  // A worker that had lost the run could not end it, and must leave its threads alone.
  const holders = await context.runs.threads.holders(run);
  const progress = holders.length > 0 && (await context.journal.waits.progress(run));
  if (!progress || !hasEnded(progress.status)) return;
  for (const holder of holders) await leave(context, run, holder);
}

async function take(
  { runs, journal }: WorkerContext,
  run: ClaimedRun,
  command: TakeThread,
): Promise<ThreadAnswer | null> {
  const place = await runs.threads.take(run, command);
  if (!place || 'thread' in place) return place && { kind: 'taken', thread: place.thread };
  const { hold, firstHold, heldBy, isBehindOwnRun } = place;
  // The hold is committed by now, so of two steps that begin to wait for each other, one at least sees both waits.
  const waits = await journal.waits.waitsOf({ runId: firstHold, namespace: run.namespace });
  const isStuck = waits.some(({ awaited }) => awaited === hold) && isDeadlock(hold, firstHold, waits);
  return isStuck ? { kind: 'deadlock', heldBy } : { kind: 'waiting', heldBy, isBehindOwnRun };
}

async function leave(
  { runs, signals }: WorkerContext,
  run: RunKey,
  holder: string,
  entry?: NewThreadEntry,
): Promise<void> {
  const next = await runs.threads.leave(run, holder, entry);
  for (const { runId, path } of next)
    await signals.send({ runId, namespace: run.namespace }, { type: 'thread_moved', path, at: Date.now() });
  if (next.length > 0) await runs.threads.forget(run, holder);
}

function storedForm(entry: Json | undefined): NewThreadEntry | undefined {
  if (!isJsonObject(entry)) return undefined;
  const { compaction = null, ...body } = entry;
  return {
    body: JSON.stringify(body),
    peer: typeof body.peer === 'string' ? body.peer : null,
    compaction: compaction === null ? null : JSON.stringify(compaction),
  };
}
