import { isJsonObject, type Json, type JsonObject, jsonEquals, readPath, weigh } from '@belay/workflow-model';
import type { Signal } from '../events.ts';
import { dismiss, endWithNoEffect } from '../undo/settling.ts';
import { NOT_UNDONE, retryUndo } from '../undo/undoing.ts';
import { handleResult, prepare, retry } from './attempts.ts';
import type { Call, CallState } from './call-state.ts';
import { afterConsentAnswer } from './consent.ts';
import { post, prepareCommand } from './sending.ts';
import { targetName } from './targets.ts';
import { forgetUnsettled } from './unsettled.ts';

type Answered = Extract<Signal, { type: 'item_answered' }>;

export function handleAnswer(call: Call, signal: Answered): void {
  const { output, by, unchecked } = signal;
  if (call.progress.phase === 'sent' || call.progress.phase === 'question') return handleInput(call, output);
  const answer = isJsonObject(output) ? output : {};
  const comment = typeof answer.comment === 'string' && answer.comment !== '' ? `: ${answer.comment}` : '.';
  if (call.progress.phase === 'approval') handleApproval(call, answer, comment, signal);
  else if (call.progress.phase === 'authorizing') {
    const next = afterConsentAnswer(call, answer, by, comment);
    if (next) prepare(next);
  } else handleResolution(call, answer, by, comment, unchecked);
}

function handleInput(call: Call, answer: Json): void {
  const { interpreter, frame, progress } = call;
  interpreter.state.bytes += weigh(answer);
  if (progress.phase === 'question') {
    // A task's timeout starts again with each answer.
    const task = progress.task && { deadline: null, misses: 0 };
    return prepare({
      ...call,
      progress: { ...progress, task, resume: { state: progress.resume?.state ?? null, answer } },
    });
  }
  if (progress.posting)
    return void post(call, { answer: { count: (progress.posting.answer?.count ?? 0) + 1, value: answer } });
  interpreter.update(frame, { working: true });
  interpreter.commands.push({ type: 'answer_call', path: frame.path, answer });
}

function handleApproval(call: Call, answer: JsonObject, comment: string, signal: Answered): void {
  const { interpreter, frame, progress } = call;
  const { by, approvals, staysOpen, unchecked = false } = signal;
  if (answer.approved !== true) {
    const message = `${by} rejected the call to ${targetName(progress.target)}${comment}`;
    return interpreter.fail(frame, 'rejected', message, progress.doubt === null ? undefined : 'unknown');
  }
  const edited = answer.arguments;
  const next = isJsonObject(edited) ? withEdit(call, edited, unchecked) : progress;
  if (!staysOpen) return prepare({ ...call, progress: { ...next, approved: true, approvals, isJudging: undefined } });
  if (next === progress) return;
  interpreter.update(frame, { progress: { ...next, isJudging: true }, working: true });
  interpreter.commands.push(prepareCommand(frame.path, next, interpreter.state));
}

function withEdit(call: Call, edited: JsonObject, unchecked: boolean): CallState {
  const { interpreter, frame, progress } = call;
  // A secret is filled in only where the approver left the author's text as it was.
  const envSlots = progress.envSlots.filter(({ path }) =>
    jsonEquals(valueAt(edited, path), valueAt(progress.arguments, path)),
  );
  interpreter.state.bytes += weigh(edited);
  interpreter.record(frame, { type: 'step_edited', input: edited });
  if (call.block.editsTo !== undefined) interpreter.assign(frame, call.block.editsTo, edited);
  // If an earlier edit has yet to be checked, a misfit goes back to the arguments from before that one.
  const pending = progress.typed && 'before' in progress.typed ? progress.typed : undefined;
  const check = (unchecked || pending) && {
    typed: { arguments: edited, before: pending?.before ?? progress.arguments },
    slotsBefore: pending ? progress.slotsBefore : progress.envSlots,
  };
  const differs =
    progress.doubt !== null && !jsonEquals(edited, progress.arguments) && ({ differsFromEarlier: true } as const);
  return { ...progress, arguments: edited, envSlots, ...check, ...differs };
}

function handleResolution(call: Call, answer: JsonObject, by: string, comment: string, unchecked = false): void {
  if (answer.resolution !== 'retry' && call.progress.ticket === null)
    call.interpreter.noteCallReused(call.progress.earlierConnection);
  if (answer.resolution === 'result') {
    const result = answer.result ?? null;
    if (!unchecked) return handleResult(call, result);
    // A person has said that the call was made, and their result has yet to be checked. If it does not fit, they are
    // asked again. The hold is changed to `earlier_call` so that a release from quarantine cannot then answer "retry"
    // in their place.
    const heldFor = call.progress.heldFor && 'earlier_call';
    return prepare({ ...call, progress: { ...call.progress, typed: { result }, heldFor, releasedBy: undefined } });
  }
  const { interpreter, block, frame, progress } = call;
  if (answer.resolution === 'retry') {
    if (progress.settling !== undefined) return endWithNoEffect(call);
    if (frame.role === 'undo' && progress.phase === 'escalated')
      return retryUndo(call, `${by} chose to try again${comment}`);
    if (call.progress.heldFor === 'earlier_call') forgetUnsettled(call);
    if (call.progress.heldFor)
      return prepare({ ...call, progress: { ...call.progress, heldFor: undefined, releasedBy: undefined } });
    return retry(
      { ...call, progress: { ...call.progress, doubt: null } },
      `${by} chose to make the call again${comment}`,
      0,
    );
  }
  if (frame.role === 'undo') {
    const isUnknown = progress.phase === 'unknown' || progress.doubt !== null;
    const message = `${frame.duty?.path} ${isUnknown ? 'may not have been' : 'was not'} undone, and ${by} chose to leave it${comment}`;
    const error = { code: NOT_UNDONE, message, step: block.step, ...(isUnknown && ({ outcome: 'unknown' } as const)) };
    return interpreter.drop(frame, { status: 'failed', output: null, error });
  }
  // A person has looked at the call, and is not asked about it a second time before the run is undone.
  if (progress.undoable) dismiss(call);
  if (call.progress.phase === 'escalated') {
    const why = `The handoff to ${targetName(call.progress.target)} did not succeed, and ${by} chose to fail it${comment}`;
    return call.interpreter.fail(
      call.frame,
      'handoff_failed',
      why,
      call.progress.doubt === null ? undefined : 'unknown',
    );
  }
  const message = `${targetName(call.progress.target)} may or may not have run, and ${by} chose to fail the step${comment}`;
  call.interpreter.fail(call.frame, 'unknown_outcome', message, 'unknown');
}

function valueAt(values: JsonObject, path: readonly string[]): Json | undefined {
  const result = readPath(values, path);
  return result.found ? result.value : undefined;
}
