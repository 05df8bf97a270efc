import {
  asText,
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  readPath,
  schemaProblems,
  weigh,
} from '@belay/workflow-model';
import { termsOfOutcome } from '../approval-rules.ts';
import type { TypedValue } from '../commands.ts';
import type { CallPolicy, Question } from '../events.ts';
import { endWithReuse } from '../retry/apply-reuse.ts';
import type { ChildFacts } from '../retry/earlier-step.ts';
import type { Frame } from '../state.ts';
import { noteResult, undoableOf } from '../undo/duties.ts';
import { RESOLUTION_ANSWER } from '../work-items.ts';
import type { Call, CallState } from './call-state.ts';
import { askForConsent } from './consent.ts';
import { actionAfter, type FailedAttempt, isRepeatable } from './failed-attempts.ts';
import { askForApproval, isApproved, raiseItem, withRules } from './gates.ts';
import { isQuarantined, QUARANTINED } from './quarantine.ts';
import { reconcilerOf, startReconciling } from './reconcile.ts';
import { post, prepareCommand, sendCommand } from './sending.ts';
import { describeCall, targetName } from './targets.ts';
import { findUnsettled, forgetUnsettled, isOnlyUnknownOutcome } from './unsettled.ts';

/** Starts an attempt. The worker connects and answers with `call_prepared`, which leads to `send`. */
export function prepare(call: Call): void {
  const { interpreter, frame, progress } = call;
  interpreter.update(frame, { progress: { ...progress, phase: 'preparing' }, working: true, wakeAt: undefined });
  interpreter.commands.push(prepareCommand(frame.path, progress, interpreter.state));
}

/**
 * Sends a call that has been prepared, unless its policy means that an earlier result is reused or a person must be
 * asked first.
 */
export function send(prepared: Call, ticket: string, policy: CallPolicy): void {
  if (prepared.progress.typed) return handleSchemaCheck(prepared, ticket, policy, prepared.progress.typed);
  const { interpreter, block, frame } = prepared;
  const named = withPolicy(withRules(prepared, policy.approvals), policy);
  if (named.progress.isGated && !named.progress.approved)
    return policy.denied ? deny(named, policy.denied) : askForApproval(named);
  // Only the first attempt is checked against other steps' unsettled calls. Later attempts have passed that check.
  const unsettled = named.progress.ticket === null && !named.progress.isProbe ? findUnsettled(named) : undefined;
  const call = unsettled ? { ...named, progress: { ...named.progress, origin: unsettled.origin } } : named;
  const { progress } = call;
  const repeatable = isRepeatable({ ...policy, annotatedSafe: annotationOf(call, policy) }, block.options);
  if (progress.isProbe && !repeatable) {
    const message = `${targetName(progress.target)} is not repeatable, so it was not called. If it only reads, give it "repeatable: true" in belay.yaml.`;
    return interpreter.fail(frame, 'not_repeatable', message);
  }
  if (progress.fallback && (!repeatable || policy.requiresApproval)) {
    interpreter.noteCallReused(progress.earlierConnection);
    return endWithReuse(interpreter, frame, progress.fallback);
  }
  // An earlier attempt's outcome is unknown. Even if the call was repeatable then, the settings or annotations may have
  // changed since.
  if (progress.doubt !== null && (!repeatable || (progress.undoInDoubt && progress.ticket === null))) {
    // A probe can ask about an earlier run's call only if this one has its key and its arguments.
    const canProbe = progress.ticket !== null || (progress.origin && !progress.differsFromEarlier && !unsettled);
    return canProbe ? settleOutcome(call, progress.doubt) : askAboutOutcome(call, progress.doubt);
  }
  // A child run counts as repeatable only because the same step finds the same child again. This is another step, which
  // would start a second child.
  if (unsettled && (!repeatable || progress.target.kind === 'workflow')) {
    const reason = `This run has called it at ${unsettled.path}, which may have had its effect, and is about to call it again.`;
    const held: Call = { ...named, progress: { ...named.progress, heldFor: 'earlier_call' } };
    // Only a call with the same arguments has an origin, and so a key to ask about.
    if (!unsettled.origin) return askAboutOutcome(held, reason);
    const noRepeat = isOnlyUnknownOutcome(held, unsettled) ? undefined : 'That does not rule out an earlier effect.';
    return settleOutcome(held, reason, { origin: unsettled.origin, noRepeat });
  }
  if (!repeatable && !progress.task && isQuarantined(call))
    return settleOutcome({ ...call, progress: { ...progress, heldFor: 'quarantine' } }, QUARANTINED);
  if (policy.denied) return deny(call, policy.denied);
  const needsApproval =
    policy.requiresApproval || progress.rules !== undefined || (progress.madeBefore !== undefined && !repeatable);
  if (needsApproval && !isApproved(progress)) return askForApproval(call);
  interpreter.noteConnectionOpened(policy.connection);
  const posting = policy.via && { via: policy.via, repeatable: policy.repeatable, version: 0, stored: 0 };
  const sent: CallState = { ...progress, phase: 'sent', ticket, repeatable, posting };
  if (posting) return void post({ ...call, progress: sent }, {});
  interpreter.update(frame, { progress: sent });
  interpreter.commands.push(sendCommand(frame.path, block, sent));
}

/** Keeps what is needed of the policy if the call's outcome turns out to be unknown. Most calls need nothing. */
function withPolicy(given: Call, policy: CallPolicy): Call {
  const undoable =
    policy.mayUndo &&
    !given.progress.undoable &&
    !given.frame.role &&
    undoableOf(given.interpreter, given.block, given.frame);
  const call = undoable ? { ...given, progress: { ...given.progress, undoable } } : given;
  const { progress } = call;
  const { server = progress.server, sameAs } = policy;
  const reconciler = progress.isProbe ? undefined : reconcilerOf(policy, call.block.options);
  if (server === progress.server && sameAs === progress.sameAs && reconciler === progress.reconciler) return call;
  return { ...call, progress: { ...progress, server, sameAs, reconciler } };
}

function annotationOf({ interpreter, progress }: Call, policy: CallPolicy): boolean | undefined {
  if (policy.via) return progress.annotatedSafe;
  // An agent is safe to call again only if it can recognise the repeat by its message id. This call repeats an earlier
  // one under a new id.
  const isAgent = progress.target.kind === 'a2a' || progress.target.kind === 'handoff';
  const hasNewId = isAgent && progress.origin === null && progress.ticket === null && interpreter.state.semantics >= 2;
  return hasNewId ? false : policy.annotatedSafe;
}

/** What a person typed has been checked against the tool's schema. If it does not fit, they are asked again. */
function handleSchemaCheck(call: Call, ticket: string, policy: CallPolicy, typed: TypedValue): void {
  const { misfit } = policy;
  const progress = { ...call.progress, typed: undefined };
  if ('result' in typed) {
    if (misfit === undefined) return acceptResult({ ...call, progress }, typed);
    const subject = typed.probe
      ? 'A probe found that it had its effect, but the "result" of "reconcile"'
      : 'The result that was given';
    return askAboutOutcome({ ...call, progress }, `${subject} does not fit the tool: ${misfit}.`, typed.probe);
  }
  if (misfit === undefined) return send({ ...call, progress }, ticket, policy);
  call.interpreter.record(call.frame, { type: 'step_edited', input: typed.before });
  if (call.block.editsTo !== undefined) call.interpreter.assign(call.frame, call.block.editsTo, null);
  const undone = { ...progress, approved: false, arguments: typed.before, envSlots: progress.slotsBefore ?? [] };
  askForApproval({ ...call, progress: undone }, `The changed arguments do not fit the tool: ${misfit}.`);
}

/** Goes on with a result that a person or a probe gave. */
function acceptResult(call: Call, { result, probe }: Extract<TypedValue, { result: Json }>): void {
  if (probe) {
    if (call.progress.heldFor) forgetUnsettled(call);
    if (call.progress.ticket === null) call.interpreter.noteCallReused(call.progress.earlierConnection);
    call.interpreter.update(call.frame, { reconciled: true });
  }
  handleResult(call, result);
}

export function handleResult(call: Call, value: Json, child?: ChildFacts): void {
  const { interpreter, frame, progress } = call;
  const wanted = frame.role === 'item_handoff' ? readPath(progress.arguments, ['input', 'schema']) : undefined;
  const problems =
    wanted?.found && isJsonObject(wanted.value) ? schemaProblems(wanted.value, value, 'answer', interpreter.plan) : [];
  if (problems.length > 0) {
    const message = `The answer does not fit the work item: ${problems.join('; ')}.`;
    return handleFailedAttempt(call, { kind: 'refused', code: 'invalid_output', message });
  }
  interpreter.state.bytes += weigh(value);
  noteResult(call, value, child);
  if (progress.settling === undefined) interpreter.succeed(frame, value);
  else interpreter.drop(frame, { status: 'completed', output: value, error: null });
}

export function handleFailedAttempt(call: Call, failed: FailedAttempt): void {
  call.interpreter.closeItem(call.frame, 'cancelled');
  const { typed, isGated, approved } = call.progress;
  // A call can be approved while its server is down. Its policy is applied once it can be prepared.
  if (isGated && !approved && !typed) return askForApproval(call);
  // A server that is gone must not keep a person from settling its call.
  if (typed && 'result' in typed) {
    const message = `The result could not be checked against the tool's schema: ${failed.message}`;
    if (typed.probe) call.interpreter.record(call.frame, { type: 'step_warned', message, isAboutResult: true });
    return acceptResult(call, typed);
  }
  if (failed.kind === 'refused' && failed.endsRun && !call.frame.role && !call.interpreter.state.ending)
    return call.interpreter.failRun(call.frame, failed.code, failed.message, failed.uncertain && 'unknown');
  if (failed.kind === 'not_sent' && failed.consent) return askForConsent(call, failed.consent, failed.message);
  if (call.progress.reconciler && isLostTrackOf(failed) && !call.progress.repeatable)
    return settleLostCall(call, failed);
  if (failed.kind === 'not_sent' && failed.next?.isTakeover)
    call.interpreter.record(call.frame, { type: 'step_warned', message: failed.message, isAboutResult: true });
  const action = actionAfter(failed, call.progress, call.block.options, call.interpreter.state.semantics);
  switch (action.kind) {
    case 'retry':
      return retry({ ...call, progress: { ...call.progress, ...action.changes } }, failed.message, action.delayMs);
    case 'fail':
      return call.interpreter.fail(call.frame, action.code, failed.message, action.uncertain ? 'unknown' : undefined);
    case 'unknown':
      return settleOutcome({ ...call, progress: { ...call.progress, ...action.changes } }, failed.message);
    case 'escalate':
      return escalate({ ...call, progress: { ...call.progress, ...action.changes } }, failed.message);
  }
}

export function retry(call: Call, reason: string, delayMs: number): void {
  const { interpreter, frame } = call;
  const progress = { ...call.progress, attempt: call.progress.attempt + 1 };
  interpreter.record(frame, { type: 'step_retrying', attempt: progress.attempt, reason, delayMs });
  if (delayMs === 0) prepare({ ...call, progress });
  else
    interpreter.update(frame, {
      progress: { ...progress, phase: 'backoff' },
      working: true,
      wakeAt: interpreter.now + delayMs,
    });
}

/** Starts a call that its own step gates. It is prepared first, so that one item asks for all, and none for a denied call. */
export function prepareGated(call: Call): void {
  // Runs of earlier versions asked first, and must replay as they were.
  if (call.interpreter.state.semantics < 3) return askForApproval(call);
  const gated = withRules(call, call.block.options.approvals);
  prepare({ ...gated, progress: { ...gated.progress, isGated: true } });
}

/** The call has been prepared with an approver's edit, while its item waits for more approvals. */
export function judgeEdit(call: Call, ticket: string, policy: CallPolicy): void {
  const { interpreter, frame } = call;
  const progress = { ...call.progress, isJudging: undefined };
  if (!policy.denied && policy.misfit === undefined)
    return raiseItem({ ...call, progress: { ...progress, typed: undefined } }, policy.approvals);
  interpreter.closeItem(frame, 'cancelled');
  interpreter.update(frame, { wakeAt: undefined });
  if (policy.denied) deny(call, policy.denied);
  else send({ ...call, progress }, ticket, policy);
}

function deny({ interpreter, frame, progress }: Call, denied: NonNullable<CallPolicy['denied']>): void {
  interpreter.noteDenial(frame, { ...denied, call: describeCall(progress) });
  interpreter.fail(frame, 'denied', denied.message, progress.doubt === null ? undefined : 'unknown');
}

/**
 * Opens a work item for a question from the other side. In the phase `sent` the call stays open meanwhile. In the phase
 * `question` it has ended, and is sent again with the answer.
 */
export function askForInput({ interpreter, frame, progress }: Call, question: Question): void {
  interpreter.state.bytes += weigh([question.prompt, question.schema, question.data]);
  interpreter.openItem(
    frame,
    { ...question, kind: question.kind ?? 'input', approvers: approversOf(frame, progress) },
    { progress },
  );
}

/** Finds out what became of a call: by a probe if it has a rule, and else from a person. */
function settleOutcome(call: Call, reason: string, how?: Parameters<typeof startReconciling>[2]): void {
  if (!startReconciling(call, reason, how)) askAboutOutcome(call, reason);
}

/** Such a call fails with its outcome unknown, unless it can be reconciled. A task that said how it ended is not one. */
function isLostTrackOf(failed: FailedAttempt): failed is Extract<FailedAttempt, { kind: 'refused' }> {
  return (
    failed.kind === 'refused' && failed.uncertain === true && !['task_failed', 'task_cancelled'].includes(failed.code)
  );
}

function settleLostCall(call: Call, { code, message }: Extract<FailedAttempt, { kind: 'refused' }>): void {
  const hadBegun = call.progress.resume !== undefined || ['task_lost', 'timed_out', 'not_cancelled'].includes(code);
  const progress = { ...call.progress, task: undefined, resume: undefined, ...(hadBegun && { hadTask: true }) };
  settleOutcome({ ...call, progress }, message, {
    noRepeat: hadBegun ? 'Its task may still be under way.' : undefined,
  });
}

/** `probe` is what a probe said, if one was made. */
export function askAboutOutcome(
  { interpreter, block, frame, progress }: Call,
  reason: string,
  probe?: JsonObject,
): void {
  const summary = `${targetName(progress.target)} may or may not have run. ${reason}`;
  // `on_unknown: fail` does not apply to a call that is held before it is sent. An error handler that leads back to
  // this step would have it held and failed for ever.
  if (block.options.onUnknown === 'fail' && !progress.heldFor && progress.settling === undefined)
    return interpreter.fail(frame, 'unknown_outcome', summary, 'unknown');
  const isSettling = progress.settling !== undefined;
  const undoes = frame.role === 'undo' ? frame.duty?.path : undefined;
  const prompt = `${summary}${/[.!?]$/.test(summary) ? '' : '.'} ${adviceOnOutcome(progress, undoes)}`;
  const data = {
    ...describeCall(progress),
    reason,
    ...(probe && { probe }),
    ...(isSettling && { undoing: true }),
    ...(undoes !== undefined && { undoes }),
  };
  interpreter.openItem(
    frame,
    { kind: 'unknown_outcome', prompt, data, schema: RESOLUTION_ANSWER, ...whoResolves(frame, progress) },
    { progress: { ...progress, phase: 'unknown', askedInQuarantine: interpreter.state.quarantine } },
  );
}

/** Says what each answer does. `undoes` is the step that the call was to undo. */
function adviceOnOutcome({ settling, undoable }: CallState, undoes: string | undefined): string {
  if (settling !== undefined)
    return 'The run is being undone. If the call happened, give its result, and it is undone too. With "retry" (it did not happen) or "fail", nothing is sent or undone for it.';
  if (undoes !== undefined)
    return `It was to undo ${undoes}. Check what happened, then send it again (retry), leave it as it is (fail), or say that it was done (result).`;
  const advice = 'Check what happened, then retry the call, fail the step, or give its result.';
  return undoable
    ? `${advice} If it happened, give its result, or it cannot be undone: "fail" leaves its effect in place. Once the run is being undone, "retry" sends nothing.`
    : advice;
}

function escalate({ interpreter, frame, progress }: Call, reason: string): void {
  const prompt = `The handoff to ${targetName(progress.target)} did not succeed. ${reason} Try it again, fail it, or give its result.`;
  interpreter.openItem(
    frame,
    {
      kind: 'escalation',
      prompt,
      data: { ...describeCall(progress), reason },
      schema: RESOLUTION_ANSWER,
      ...whoResolves(frame, progress),
    },
    { progress: { ...progress, phase: 'escalated' }, wakeAt: undefined },
  );
}

/**
 * Who may answer a work item that a call opens. If the call is the handoff of another work item, their answer can
 * decide that item, so they must be among its approvers.
 */
function approversOf(frame: Frame, progress: CallState): string[] | null {
  const named = frame.role === 'item_handoff' ? readPath(progress.arguments, ['approvers']) : undefined;
  return named?.found && isJsonList(named.value) ? named.value.map((name) => asText(name)) : null;
}

function whoResolves(frame: Frame, progress: CallState) {
  const terms = termsOfOutcome(progress.rules);
  return { ...terms, approvers: approversOf(frame, progress) ?? terms.approvers };
}
