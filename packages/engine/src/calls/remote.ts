import type { Command } from '../commands.ts';
import type { CallOutcome, RemoteOutcome, Signal } from '../events.ts';
import type { RunState } from '../state.ts';
import { handleFailedAttempt, handleResult } from './attempts.ts';
import type { Call, CallState, RemoteState } from './call-state.ts';
import { targetName } from './targets.ts';

const NOTHING_REPORTED: RemoteState = { waiting: false, version: -1 };

export function cancelRemote(path: string, progress: CallState, { skipsUndo }: RunState): Command {
  const { errors: round, task, target, resume, undoable } = progress;
  const undo = skipsUndo ? 'skip' : undoable && 'wait';
  return {
    type: 'cancel_remote',
    path,
    round,
    ...(undo && { undo }),
    ...(task && { task: { target, state: resume?.state ?? null } }),
  };
}

/**
 * The child run has started, so this run needs no worker while it waits. The step's timeout, if any, becomes an
 * ordinary timer.
 */
export function handleAcceptance({ interpreter, block, frame, progress }: Call): void {
  const remote = progress.remote ?? NOTHING_REPORTED;
  const { timeoutMs } = block.options;
  const wakeAt = timeoutMs === undefined ? undefined : interpreter.now + timeoutMs;
  interpreter.update(frame, {
    progress: { ...progress, phase: 'remote', remote, doubt: null },
    working: !remote.waiting,
    wakeAt,
  });
}

/** Notes whether the child is waiting for a person. This can arrive before the child's acceptance is recorded. */
export function handleRemoteWaiting(
  { interpreter, frame, progress }: Call,
  { waiting, version }: Extract<Signal, { type: 'remote_waiting' }>,
): void {
  const known = progress.remote ?? NOTHING_REPORTED;
  // A child that is undoing itself may need a person.
  if ((known.stopping && !progress.undoable) || version < known.version || (version === known.version && !waiting))
    return;
  const working = progress.phase === 'remote' ? !waiting : frame.working;
  interpreter.update(frame, { progress: { ...progress, remote: { ...known, waiting, version } }, working });
}

/**
 * Asks the child run or task to stop. The step ends only once it has, so that no work goes on after its step is over.
 */
export function stopRemote({ interpreter, frame, progress }: Call): CallState {
  const { version } = (progress.undoable && progress.remote) ?? NOTHING_REPORTED;
  const stopped: CallState = { ...progress, phase: 'remote', remote: { waiting: false, version, stopping: true } };
  interpreter.update(frame, { progress: stopped, working: true, wakeAt: undefined });
  interpreter.commands.push(cancelRemote(frame.path, progress, interpreter.state));
  return stopped;
}

export function handleRemoteEnd(call: Call, outcome: RemoteOutcome): void {
  const { interpreter, block, frame, progress } = call;
  if (progress.phase === 'preparing' || progress.phase === 'sent')
    interpreter.commands.push({ type: 'abort_call', path: frame.path });
  if (outcome.kind === 'result') return handleResult(call, outcome.value, outcome);
  // The ticket is cleared, so that a late report from an attempt that is still in flight is ignored.
  if (!progress.remote?.stopping)
    return handleFailedAttempt({ ...call, progress: { ...progress, doubt: null, ticket: null } }, outcome);
  const consequence = outcome.joined
    ? `. The run ${outcome.joined} goes on, since this step did not start it`
    : `, so ${targetName(progress.target)} was cancelled`;
  const message = `The step's timeout of ${(block.options.timeoutMs ?? 0) / 1000} seconds passed${consequence}.`;
  interpreter.fail(
    frame,
    'timed_out',
    message,
    outcome.kind === 'refused' && outcome.uncertain ? 'unknown' : undefined,
  );
}

type Pending = Extract<CallOutcome, { kind: 'pending' }>;

/**
 * Records the task that an agent has started. The outcome is then no longer unknown, because any worker can poll the
 * task.
 */
export function withTask({ interpreter, block, progress }: Call, { state }: Pending): CallState {
  const { timeoutMs } = block.options;
  const deadline = progress.task?.deadline ?? (timeoutMs === undefined ? null : interpreter.now + timeoutMs);
  return { ...progress, doubt: null, resume: { state, answer: null }, task: { deadline, misses: 0 } };
}

/** Sets a timer for the next poll of the task. The run needs no worker until then. */
export function handlePending(call: Call, outcome: Pending): void {
  const { interpreter, frame } = call;
  const progress = withTask(call, outcome);
  const wakeAt = Math.min(interpreter.now + outcome.afterMs, progress.task?.deadline ?? Number.POSITIVE_INFINITY);
  interpreter.update(frame, { progress: { ...progress, phase: 'remote' }, working: true, wakeAt });
}

export function isTimeUp({ interpreter, progress: { task, phase } }: Call): boolean {
  return task ? task.deadline !== null && task.deadline <= interpreter.now : phase === 'remote';
}
