import type { CallBlock } from '@belay/workflow-model';
import type { CallOutcome } from '../events.ts';
import type { FrameSignal } from '../interpreter.ts';
import type { Failure } from '../state.ts';
import { noteResult } from '../undo/duties.ts';
import type { Call } from './call-state.ts';
import { isUncertain } from './failed-attempts.ts';
import { cancelRemote, stopRemote, withTask } from './remote.ts';
import { stopAttempt } from './sending.ts';

/**
 * Starts to cancel a call. Returns true if the call is under way, in which case its frame stays until the call ends or
 * the grace period is over.
 */
export function abort(call: Call): boolean {
  const { interpreter, frame } = call;
  const { phase, doubt, target, task } = call.progress;
  // An undo that is on the wire gets the grace period to finish.
  const isUndo = frame.role === 'undo';
  const stopped = phase === 'preparing' || phase === 'sent' ? stopAttempt(call, isUndo) : call.progress;
  if (target.kind === 'workflow' && doubt !== null)
    interpreter.commands.push(cancelRemote(frame.path, call.progress, interpreter.state));
  if (phase !== 'sent' && phase !== 'remote' && !task) return false;
  interpreter.closeItem(frame, 'cancelled');
  const progress = phase === 'remote' || task ? stopRemote(call) : stopped;
  const wakeAt = interpreter.now + interpreter.state.limits.cancelGraceMs;
  interpreter.update(frame, { progress: { ...progress, phase: 'aborting' }, working: true, wakeAt });
  return true;
}

/**
 * Waits for a cancelled call to end. It may still have had its effect, so its step records a result if one comes, or
 * else whether the outcome is unknown.
 */
export function handleSignalWhileAborting(call: Call, signal: FrameSignal): void {
  const { interpreter, block, frame, progress } = call;
  switch (signal.type) {
    case 'call_ended': {
      const { outcome, ticket } = signal;
      if (outcome.kind !== 'result' && (ticket !== progress.ticket || progress.task)) return;
      if (outcome.kind !== 'accepted' && outcome.kind !== 'pending') return endAs(call, outcome);
      const told = stopRemote(outcome.kind === 'pending' ? { ...call, progress: withTask(call, outcome) } : call);
      return interpreter.update(frame, { progress: { ...told, phase: 'aborting' }, wakeAt: frame.wakeAt });
    }
    case 'remote_ended':
      return endAs(call, signal.outcome);
    case 'worker_lost':
    case 'timer_fired':
      if (signal.type === 'worker_lost' && progress.remote?.stopping) return;
      if (progress.target.kind === 'workflow')
        interpreter.commands.push(cancelRemote(frame.path, progress, interpreter.state));
      return interpreter.drop(frame, { status: 'cancelled', output: null, error: cancelledWithUnknownOutcome(block) });
    default:
      return;
  }
}

function endAs(call: Call, outcome: CallOutcome): void {
  const { interpreter, block, frame, progress } = call;
  if (outcome.kind === 'result') {
    noteResult(call, outcome.value, outcome);
    return interpreter.drop(frame, { status: 'completed', output: outcome.value, error: null });
  }
  const error = isUncertain(outcome) || progress.doubt !== null ? cancelledWithUnknownOutcome(block) : null;
  interpreter.drop(frame, { status: 'cancelled', output: null, error });
}

export function cancelledWithUnknownOutcome({ step }: CallBlock): Failure {
  const message = 'The call was cancelled after it was sent, and may have had its effect.';
  return { code: 'cancelled', message, step, outcome: 'unknown' };
}
