import type { Command } from '../commands.ts';
import type { RemoteOutcome, Signal } from '../events.ts';
import { takeResult, takeSetback } from './attempts.ts';
import type { Call } from './call.ts';
import type { CallProgress, RemoteProgress } from './call-progress.ts';
import { targetName } from './describe-call.ts';

const UNHEARD: RemoteProgress = { waiting: false, version: -1 };

export function cancelRemote(path: string, { errors: round, task, target, resume }: CallProgress): Command {
  return { type: 'cancel_remote', path, round, ...(task && { task: { target, state: resume?.state ?? null } }) };
}

/** From here on the call needs no worker. Its timeout, if it has one, is a timer like any other. */
export function takeAcceptance({ turn, block, frame, progress }: Call): void {
  const remote = progress.remote ?? UNHEARD;
  const { timeoutMs } = block.options;
  const wakeAt = timeoutMs === undefined ? undefined : turn.now + timeoutMs;
  turn.update(frame, {
    progress: { ...progress, phase: 'remote', remote, doubt: null },
    working: !remote.waiting,
    wakeAt,
  });
}

/** A child may be heard from before its acceptance is recorded. */
export function takeRemoteWaiting(
  { turn, frame, progress }: Call,
  { waiting, version }: Extract<Signal, { type: 'remote_waiting' }>,
): void {
  const known = progress.remote ?? UNHEARD;
  if (known.stopping || version < known.version || (version === known.version && !waiting)) return;
  const working = progress.phase === 'remote' ? !waiting : frame.working;
  turn.update(frame, { progress: { ...progress, remote: { waiting, version } }, working });
}

/** The step ends only when the child has, so that nothing goes on behind a step that is over. */
export function stopRemote({ turn, frame, progress }: Call): CallProgress {
  const stopped: CallProgress = { ...progress, phase: 'remote', remote: { ...UNHEARD, stopping: true } };
  turn.update(frame, { progress: stopped, working: true, wakeAt: undefined });
  turn.commands.push(cancelRemote(frame.path, progress));
  return stopped;
}

export function takeRemoteEnd(call: Call, outcome: RemoteOutcome): void {
  const { turn, block, frame, progress } = call;
  if (progress.phase === 'preparing' || progress.phase === 'sent')
    turn.commands.push({ type: 'abort_call', path: frame.path });
  if (outcome.kind === 'result') return takeResult(call, outcome.value);
  // The ticket goes, so that nothing more is heard from an attempt that is still on its way.
  if (!progress.remote?.stopping)
    return takeSetback({ ...call, progress: { ...progress, doubt: null, ticket: null } }, outcome);
  const message = `The step's timeout of ${(block.options.timeoutMs ?? 0) / 1000} seconds passed, so ${targetName(progress.target)} was cancelled.`;
  turn.fail(frame, 'timed_out', message, outcome.kind === 'refused' && outcome.uncertain ? 'unknown' : undefined);
}
