import type { CallOutcome } from '../events.ts';
import { askForInput, takeResult, takeSetback } from './attempts.ts';
import type { Call } from './call.ts';
import { stopAttempt } from './pooled.ts';
import { takeAcceptance } from './remote.ts';
import { takePending } from './tasks.ts';

export function takeOutcome(call: Call, ticket: string | null, outcome: CallOutcome): void {
  const { turn, frame, progress } = call;
  const { phase } = progress;
  const latest = ticket === progress.ticket;
  // The worker that made the call was slow, not dead, and has said what happened.
  const settlesDoubt = ticket !== null && latest && phase === 'unknown' && !isUncertain(outcome);
  const isAwaited = ticket === null ? phase === 'preparing' : latest && phase === 'sent';
  // A result counts whichever attempt it comes from, and stops any later one.
  if (outcome.kind !== 'result' && !isAwaited && !settlesDoubt) return;
  turn.closeItem(frame, phase === 'unknown' ? 'completed' : 'cancelled');
  switch (outcome.kind) {
    case 'result':
      if (phase === 'preparing' || (phase === 'sent' && !latest)) stopAttempt(call);
      return takeResult(call, outcome.value);
    case 'accepted':
      return takeAcceptance(call);
    case 'pending':
      return takePending(call, outcome);
    case 'question':
      return askForInput(
        { ...call, progress: { ...progress, phase: 'question', resume: { state: outcome.state, answer: null } } },
        outcome.question,
      );
    default:
      return takeSetback(call, outcome);
  }
}

export function isUncertain(outcome: CallOutcome): boolean {
  return (
    outcome.kind === 'interrupted' ||
    outcome.kind === 'timed_out' ||
    (outcome.kind === 'refused' && outcome.uncertain === true)
  );
}
