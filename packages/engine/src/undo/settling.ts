/**
 * A call that can be undone is not simply aborted when its step is cancelled, since the run must learn whether there is
 * anything to undo. Its frame stays and is "settling": it waits for the call in flight, and then asks a probe or a
 * person if it must. It sends nothing again, unless the call is repeatable and has no probe.
 */
import { cancelledWithUnknownOutcome } from '../calls/aborting.ts';
import { askAboutOutcome, handleFailedAttempt, retry } from '../calls/attempts.ts';
import type { Call, CallState } from '../calls/call-state.ts';
import { type FailedAttempt, isUncertain } from '../calls/failed-attempts.ts';
import { startReconciling } from '../calls/reconcile.ts';
import { handleRemoteEnd, stopRemote } from '../calls/remote.ts';
import { stopAttempt } from '../calls/sending.ts';
import { findUnsettled } from '../calls/unsettled.ts';
import type { RemoteOutcome } from '../events.ts';
import { isResultLost, isUndoing } from '../state.ts';
import { expectLateResult } from './duties.ts';

/** The waits before each repeat of a repeatable call. After the last, a person is asked. */
const REPEAT_DELAYS_MS = [0, 1000, 4000];

/** For a call whose step is being cancelled. Returns true if this file has taken the frame over. */
export function startSettling(cancelled: Call): boolean {
  const { interpreter, frame } = cancelled;
  const { state } = interpreter;
  const { undoable, phase, doubt, task, target, typed, heldFor } = cancelled.progress;
  const isChild = target.kind === 'workflow';
  if (!undoable || state.skipsUndo || (state.ending?.status === 'completed' && !isChild)) return false;
  const call = { ...cancelled, progress: { ...cancelled.progress, settling: 0 } };
  const keep = () => interpreter.update(frame, { progress: call.progress });
  if (phase === 'unknown' || phase === 'reconciling' || (typed && 'result' in typed)) {
    if (!isUndoing(state) || (heldFor === 'earlier_call' && findUnsettled(call))) return false;
    keep();
  } else if (phase === 'sent' && !task) {
    keep();
    // Nobody will answer a question that the tool has asked, so such a call cannot finish.
    const isAsking = frame.item !== undefined;
    interpreter.closeItem(frame, 'cancelled');
    stopAttempt(call, !isAsking);
  } else {
    const isRemote = phase === 'remote' || task !== undefined;
    if (!isRemote && doubt === null) return false;
    keep();
    interpreter.closeItem(frame, 'cancelled');
    if (phase === 'preparing' || phase === 'sent') stopAttempt(call);
    if (isRemote) stopRemote(call);
    else settleDoubt(call, doubt ?? '');
  }
  return true;
}

/** An attempt of a settling call has ended without a result. */
export function settleAfter(call: Call, failed: FailedAttempt): void {
  const { interpreter, block, frame, progress } = call;
  // Only the check of a result that a person or a probe gave has failed.
  if (progress.typed && 'result' in progress.typed) return handleFailedAttempt(call, failed);
  const isMade = 'code' in failed && (isResultLost(failed) || failed.code === 'invalid_output');
  if (isMade) {
    const error = { code: failed.code, message: failed.message, step: block.step };
    return interpreter.drop(frame, { status: 'failed', output: null, error });
  }
  const doubt = failed.kind === 'worker_lost' || isUncertain(failed) ? failed.message : progress.doubt;
  if (doubt === null) return interpreter.drop(frame, { status: 'cancelled', output: null, error: null });
  // A repeat that timed out would only time out again.
  const isHopeless = failed.kind === 'timed_out' && progress.settling !== 0;
  settleDoubt(isHopeless ? { ...call, progress: { ...progress, settling: REPEAT_DELAYS_MS.length } } : call, doubt);
}

/** The child or the task of a settling call has ended. A child that did not complete has undone itself. */
export function settleRemoteEnd(call: Call, outcome: RemoteOutcome): void {
  const { interpreter, frame, progress } = call;
  if (outcome.kind === 'result') return handleRemoteEnd(call, outcome);
  if (progress.target.kind === 'workflow') interpreter.drop(frame, { status: 'cancelled', output: null, error: null });
  else if (progress.remote?.stopping) settleAfter(call, outcome);
}

/** Finds out whether a call had its effect. While the run may still complete, that is put off. */
export function settleDoubt(given: Call, doubt: string): void {
  const { interpreter, block, frame } = given;
  if (given.progress.target.kind === 'workflow') return void stopRemote(given);
  if (!isUndoing(interpreter.state)) {
    interpreter.update(frame, { progress: given.progress });
    return interpreter.drop(frame, { status: 'cancelled', output: null, error: cancelledWithUnknownOutcome(block) });
  }
  const { task, ticket, origin, differsFromEarlier, repeatable, settling = 0 } = given.progress;
  const progress: CallState = { ...given.progress, doubt, task: undefined, resume: undefined, remote: undefined };
  const call = { ...given, progress };
  interpreter.update(frame, { wakeAt: undefined });
  const hasKey = ticket !== null || (origin && !differsFromEarlier);
  if (hasKey && startReconciling(call, doubt, { noRepeat: task && 'Its task may still be under way.' })) return;
  const delayMs = REPEAT_DELAYS_MS[settling];
  if (!repeatable || task || delayMs === undefined) return askAboutOutcome(call, doubt);
  const reason = `${doubt} It is repeated to learn its result, so that it can be undone.`;
  retry({ ...call, progress: { ...progress, settling: settling + 1 } }, reason, delayMs);
}

/** A probe or a person has said that the call is not to be undone. Only its own late result can change that. */
export function dismiss(call: Call): void {
  const { interpreter, frame, progress } = call;
  expectLateResult(call);
  interpreter.update(frame, { progress: { ...progress, undoable: undefined } });
}

export function endWithNoEffect(call: Call): void {
  dismiss(call);
  call.interpreter.drop(call.frame, { status: 'cancelled', output: null, error: null });
}
