import type { CallBlock } from '@belay/workflow-model';
import type { CallOutcome } from '../events.ts';
import type { Failure } from '../state.ts';
import type { FrameSignal } from '../turn.ts';
import type { Call } from './call.ts';
import { isUncertain } from './outcomes.ts';
import { stopAttempt } from './pooled.ts';
import { cancelRemote, stopRemote } from './remote.ts';
import { attach } from './tasks.ts';

/** The first phase of a cancellation. True if something is under way, and the frame stays to hear how it ends. */
export function abort(call: Call): boolean {
  const { turn, frame } = call;
  const { phase, doubt, target, task } = call.progress;
  const stopped = phase === 'preparing' || phase === 'sent' ? stopAttempt(call) : call.progress;
  if (target.kind === 'workflow' && doubt !== null) turn.commands.push(cancelRemote(frame.path, call.progress));
  if (phase !== 'sent' && phase !== 'remote' && !task) return false;
  turn.closeItem(frame, 'cancelled');
  const progress = phase === 'remote' || task ? stopRemote(call) : stopped;
  const wakeAt = turn.now + turn.state.limits.cancelGraceMs;
  turn.update(frame, { progress: { ...progress, phase: 'aborting' }, working: true, wakeAt });
  return true;
}

/** A cancelled call may still have had its effect, and its step says what is known about that. */
export function whileAborting(call: Call, signal: FrameSignal): void {
  const { turn, block, frame, progress } = call;
  switch (signal.type) {
    case 'call_ended': {
      const { outcome, ticket } = signal;
      if (outcome.kind !== 'result' && (ticket !== progress.ticket || progress.task)) return;
      if (outcome.kind !== 'accepted' && outcome.kind !== 'pending') return endAs(call, outcome);
      const told = stopRemote(outcome.kind === 'pending' ? { ...call, progress: attach(call, outcome) } : call);
      return turn.update(frame, { progress: { ...told, phase: 'aborting' }, wakeAt: frame.wakeAt });
    }
    case 'remote_ended':
      return endAs(call, signal.outcome);
    case 'worker_lost':
    case 'timer_fired':
      if (signal.type === 'worker_lost' && progress.remote?.stopping) return;
      if (progress.target.kind === 'workflow') turn.commands.push(cancelRemote(frame.path, progress));
      return turn.drop(frame, { status: 'cancelled', output: null, error: cancelledInDoubt(block) });
    default:
      return;
  }
}

function endAs({ turn, block, frame, progress }: Call, outcome: CallOutcome): void {
  if (outcome.kind === 'result') return turn.drop(frame, { status: 'completed', output: outcome.value, error: null });
  const error = isUncertain(outcome) || progress.doubt !== null ? cancelledInDoubt(block) : null;
  turn.drop(frame, { status: 'cancelled', output: null, error });
}

export function cancelledInDoubt({ step }: CallBlock): Failure {
  const message = 'The call was cancelled after it was sent, and may have had its effect.';
  return { code: 'cancelled', message, step, outcome: 'unknown' };
}
