import type { CallOutcome } from '../events.ts';
import { settleAfter } from '../undo/settling.ts';
import { askForInput, handleFailedAttempt, handleResult, prepare } from './attempts.ts';
import type { Call } from './call-state.ts';
import { isUncertain } from './failed-attempts.ts';
import { withRules } from './gates.ts';
import { stopReconciling } from './reconcile.ts';
import { handleAcceptance, handlePending, stopRemote, withTask } from './remote.ts';
import { stopAttempt } from './sending.ts';
import { describeCall } from './targets.ts';

export function handleOutcome(reported: Call, ticket: string | null, outcome: CallOutcome): void {
  const { interpreter, frame } = reported;
  const { phase } = reported.progress;
  const latest = ticket === reported.progress.ticket;
  const isUnknown = phase === 'unknown' || phase === 'reconciling';
  // A worker that was taken for dead has reported after all, so the outcome is no longer unknown.
  const resolvesUnknownOutcome = ticket !== null && latest && isUnknown && !isUncertain(outcome);
  const isAwaited = ticket === null ? phase === 'preparing' : latest && phase === 'sent';
  // A result counts whichever attempt it comes from, and stops any later one.
  if (outcome.kind !== 'result' && !isAwaited && !resolvesUnknownOutcome) return;
  interpreter.closeItem(frame, phase === 'unknown' ? 'completed' : 'cancelled');
  const stopped = stopReconciling(reported);
  // Only one attempt at a call that is not repeatable can be in doubt, and this is its answer.
  const isSettled = resolvesUnknownOutcome && stopped.progress.settling !== undefined && !stopped.progress.repeatable;
  const call = isSettled ? { ...stopped, progress: { ...stopped.progress, doubt: null } } : stopped;
  const { progress } = call;
  if (progress.settling !== undefined) {
    if (outcome.kind === 'accepted') return void stopRemote(call);
    if (outcome.kind === 'pending') return void stopRemote({ ...call, progress: withTask(call, outcome) });
    if (outcome.kind === 'question')
      return settleAfter(call, { kind: 'error', code: 'cancelled', message: 'It asked a question.' });
  }
  // A pool's worker judges a call again, with the tool's schema and its own variables, and may come to another verdict.
  if (outcome.kind === 'refused' && outcome.policy !== undefined) {
    const { policy, message } = outcome;
    interpreter.record(frame, { type: 'step_judged', verdict: 'denied', rules: [policy] });
    interpreter.noteDenial(frame, { policy, message, call: describeCall(progress) });
  } else if (outcome.kind === 'not_sent' && outcome.approvals && isAwaited && progress.settling === undefined) {
    const rules = outcome.approvals.flatMap(({ policy }) => policy ?? []);
    interpreter.record(frame, { type: 'step_judged', verdict: 'approval', rules });
    return prepare(withRules(call, outcome.approvals));
  }
  switch (outcome.kind) {
    case 'result':
      if (phase === 'preparing' || (phase === 'sent' && !latest)) stopAttempt(call);
      if (outcome.remark !== undefined)
        interpreter.record(frame, {
          type: 'step_warned',
          message: `Beside its result, the tool said: ${outcome.remark}`,
          isAboutResult: true,
        });
      return handleResult(call, outcome.value, outcome);
    case 'accepted':
      return handleAcceptance(call);
    case 'pending':
      return handlePending(call, outcome);
    case 'question':
      return askForInput(
        { ...call, progress: { ...progress, phase: 'question', resume: { state: outcome.state, answer: null } } },
        outcome.question,
      );
    default:
      return progress.settling === undefined ? handleFailedAttempt(call, outcome) : settleAfter(call, outcome);
  }
}
