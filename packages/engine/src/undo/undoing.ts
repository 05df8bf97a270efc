/**
 * Carries out a run's duties, one at a time and latest first, once nothing else of the run is under way. Each gets a
 * frame of its own, with no parent: an ordinary call that undoes, or one that settles an unknown outcome first.
 */

import type { CallBlock } from '@belay/workflow-model';
import { List, Map } from 'immutable';
import { termsOfOutcome } from '../approval-rules.ts';
import { prepare, prepareGated, retry } from '../calls/attempts.ts';
import { type Call, type CallState, isCallFrame, UNTRIED } from '../calls/call-state.ts';
import { describeCall, targetName } from '../calls/targets.ts';
import type { RunEvent, Signal } from '../events.ts';
import type { Interpreter } from '../interpreter.ts';
import { childPath } from '../paths.ts';
import { present } from '../plan-index.ts';
import type { ChildFacts, Origin } from '../retry/earlier-step.ts';
import { type Failure, type Frame, framesInOrder, hasEnded, isUndoing, type RunState } from '../state.ts';
import { RESOLUTION_ANSWER } from '../work-items.ts';
import { countUndos, noteEffect } from './duties.ts';
import type { DoubtfulCall, Duty, Handover } from './duty.ts';
import { settleDoubt } from './settling.ts';

/** The code with which a child's undo fails when that has asked a person already. */
export const NOT_UNDONE = 'not_undone';

/**
 * What a run's row says of undoing. `possible`: it may have something to undo. `undoing`: its end is decided, and it
 * may still make calls and open work items. The other two are final.
 */
export type CompensationState = 'possible' | 'undoing' | 'completed' | 'failed';

export function compensationOf(state: RunState): CompensationState | undefined {
  const { duties, ending, status, undone } = state;
  if (!duties) return undefined;
  if (!hasEnded(status)) return ending ? 'undoing' : 'possible';
  if (status === 'completed') return duties.size > 0 ? 'possible' : undefined;
  return undone && (undone.left > 0 ? 'failed' : 'completed');
}

/** Why the run is to be undone, in a sentence. `event` is the one that decided its end. */
export function reasonToUndo(state: RunState, event: RunEvent): string | undefined {
  if (!state.duties || !isUndoing(state)) return undefined;
  const error = state.ending?.error;
  if (error) return `It failed${error.step === null ? '' : ` at ${error.step}`}: ${error.message}`;
  return event.type === 'cancel_requested' ? `It was cancelled by ${event.by}.` : undefined;
}

export function hasDutiesLeft(state: RunState): boolean {
  return state.duties !== undefined && state.duties.size > 0 && isUndoing(state);
}

export function startNextDuty(interpreter: Interpreter): void {
  const { state } = interpreter;
  const duty = state.frames.size === 0 && hasDutiesLeft(state) ? state.duties?.last() : undefined;
  if (!duty || !state.duties) return;
  state.duties = state.duties.pop();
  const role = duty.kind === 'unknown' ? 'settle' : 'undo';
  const path = childPath(duty.path, role, duty.kind === 'child' && duty.undo === 'key' ? 2 : 1);
  if (role === 'undo') countUndos(interpreter, 1);
  interpreter.addFrame({ block: duty.block, role, duty, path, parent: null, slot: 0, progress: null });
}

export function enterDuty(interpreter: Interpreter, block: CallBlock, frame: Frame, duty: Duty): void {
  const start = (progress: CallState): Call => {
    interpreter.begin(frame, progress.arguments, progress.target);
    return { interpreter, block, frame, progress };
  };
  if (duty.kind === 'unknown') {
    const sent = present(interpreter.state.doubtful?.get(duty.path), `call at ${duty.path}`);
    // This frame has a path of its own, and must ask about the key that the step's call had.
    const origin = sent.origin ?? (sent.ticket === null ? null : { path: duty.path, round: 0 });
    const reason = `Its step ${duty.path} ended without a result.`;
    return settleDoubt(start({ ...UNTRIED, ...sent, origin, settling: 0 }), reason);
  }
  const { target } = block;
  if (target.kind === 'chosen') throw new Error(`The undo at ${frame.path} has no target.`);
  if (duty.kind === 'child') {
    const ofChild = target.kind === 'workflow' ? { ...target, undo: duty.undo } : target;
    return prepare(start({ ...UNTRIED, target: ofChild, arguments: {}, envSlots: [], origin: duty.child }));
  }
  const call = start({ ...UNTRIED, target, arguments: duty.arguments, envSlots: duty.envSlots });
  if (duty.problem) escalateUndo(call, { code: 'expression_error', message: duty.problem.message });
  else if (block.options.requiresApproval) prepareGated(call);
  else prepare(call);
}

/** What a child that did not complete has undone counts for its parent too. */
export function noteChildUndone(interpreter: Interpreter, { compensation }: ChildFacts): void {
  if (compensation !== 'completed' && compensation !== 'failed') return;
  interpreter.state.duties ??= List();
  countUndos(interpreter, Number(compensation === 'failed'));
}

export function escalateUndo({ interpreter, frame, progress }: Call, failure: Omit<Failure, 'step'>): void {
  const { duty } = frame;
  const reason = failure.message;
  const isUnknown = failure.outcome === 'unknown';
  const next: CallState = {
    ...progress,
    phase: 'escalated',
    doubt: isUnknown ? reason : null,
    // A new round starts a new child or task. That is safe only if the last one is known to have ended.
    errors: progress.errors + Number(!isUnknown || progress.target.kind === 'workflow'),
    unsent: 0,
    breaks: 0,
    resume: undefined,
    remote: undefined,
    task: undefined,
    typed: undefined,
    heldFor: undefined,
  };
  const what = `${duty?.path} could not be undone by ${targetName(progress.target)}:`;
  const doubt = isUnknown ? ' The undo may have had its effect.' : '';
  // The console shows the summary alone, since it has its own names for the answers.
  const summary = `${what} ${reason}${/[.!?)]$/.test(reason) ? '' : '.'}${doubt}`;
  const prompt = `${summary} Try again, leave it as it is (fail), or say that it was done (result).`;
  const undone = duty?.kind === 'call' && duty.problem?.call;
  const data = { ...describeCall(progress), reason, summary, undoes: duty?.path ?? null, ...undone };
  interpreter.openItem(
    frame,
    { kind: 'escalation', prompt, data, schema: RESOLUTION_ANSWER, ...termsOfOutcome(progress.rules) },
    { progress: next, wakeAt: undefined },
  );
}

/** A person has answered an undo's escalation with "retry". */
export function retryUndo(escalated: Call, reason: string): void {
  const call = { ...escalated, progress: { ...escalated.progress, doubt: null } };
  const { duty } = call.frame;
  if (duty?.kind === 'call' && duty.problem)
    escalateUndo(call, { code: 'expression_error', message: duty.problem.message });
  else if (call.block.options.requiresApproval && !call.progress.approved) prepareGated(call);
  else retry(call, reason, 0);
}

/** An outcome has come for a call whose step has ended without one. */
export function handleLateOutcome(interpreter: Interpreter, event: Extract<Signal, { type: 'call_ended' }>): void {
  const sent = interpreter.state.doubtful?.get(event.path);
  if (!sent || event.ticket === null) return;
  const progress = { ...UNTRIED, ...sent };
  const settling = interpreter.state.frames.get(childPath(event.path, 'settle'));
  if (settling?.progress)
    return interpreter.dispatch(settling, (module, block) => module.signalled?.(interpreter, block, settling, event));
  if (event.outcome.kind !== 'result') return;
  if (settling) interpreter.remove(settling);
  const frame = { path: event.path, block: progress.undoable.block, parent: null, slot: 0, progress };
  const block = interpreter.blockOf(frame);
  if (block.kind === 'call') noteEffect({ interpreter, block, frame, progress }, event.outcome.value);
}

/** A cancel has asked for nothing more to be undone. */
export function skipUndoing(interpreter: Interpreter): void {
  const { state } = interpreter;
  if (state.skipsUndo) return;
  const isLeft = ({ role, progress }: Frame) => role === 'settle' || (progress !== null && 'settling' in progress);
  if (isUndoing(state) && (state.duties?.size || state.frames.some(isLeft))) countUndos(interpreter, 1);
  state.skipsUndo = true;
  stopSettling(interpreter);
}

/** Nothing will be undone here, so the frames that stayed for that are cancelled as any others are. */
export function stopSettling(interpreter: Interpreter): void {
  const { state } = interpreter;
  for (const frame of state.duties ? framesInOrder(state) : []) {
    const progress = isCallFrame(frame) ? frame.progress : undefined;
    if (progress?.phase === 'aborting' || frame.parent !== null || (!frame.duty && progress?.settling === undefined))
      continue;
    // A child that was cancelled undoes itself even if its parent completes.
    if (state.skipsUndo || progress?.target.kind !== 'workflow') interpreter.cancel(frame.path);
  }
}

/** The duties of a run that has completed, in a form that another run can carry out. */
export function handOver(runId: string, { duties, doubtful }: RunState): Handover {
  const named = (origin: Origin): Origin => ({ ...origin, run: origin.run ?? runId });
  return {
    duties: [...(duties ?? [])].map((own) => {
      const duty = { ...own, step: undefined };
      if (duty.kind === 'child') return { ...duty, child: named(duty.child) };
      return duty.kind === 'call' && duty.keyedChild ? { ...duty, keyedChild: named(duty.keyedChild) } : duty;
    }),
    doubtful: [...(doubtful ?? [])].map(([path, call]) => {
      const origin = call.origin ?? (call.ticket === null ? null : { path, round: 0 });
      const undoable = { ...call.undoable, step: undefined };
      return [path, { ...call, origin: origin && named(origin), undoable }];
    }),
  };
}

/** Starts a run that does nothing but undo another. It ends as cancelled, so that nobody takes it for work done. */
export function takeOver(interpreter: Interpreter, { duties, doubtful }: Handover): void {
  const { state } = interpreter;
  state.duties = List(duties);
  state.doubtful = Map(doubtful.map(([path, call]): [string, DoubtfulCall] => [path, call]));
  state.ending = { status: 'cancelled', output: null, error: null };
  countUndos(interpreter, 0);
}
