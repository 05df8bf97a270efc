import { asText, isJsonList, isJsonObject, type Json, readPath, schemaProblems, weigh } from '@belay/workflow-model';
import { gateAnswer, RESOLUTION_ANSWER } from '../answer-schemas.ts';
import type { TypedValue } from '../commands.ts';
import type { CallPolicy, Question } from '../events.ts';
import { reuse } from '../retry/recall.ts';
import type { Frame } from '../state.ts';
import type { Call } from './call.ts';
import type { CallProgress } from './call-progress.ts';
import { noteInherited, noteOpened } from './connections.ts';
import { describeCall, targetName } from './describe-call.ts';
import { post } from './pooled.ts';
import { isQuarantined, QUARANTINED } from './quarantine.ts';
import { prepareCommand, sendCommand } from './send-command.ts';
import { findUnsettled } from './unsettled.ts';
import { isRepeatable, judge, type Setback } from './verdict.ts';

export function prepare(call: Call): void {
  const { turn, frame, progress } = call;
  turn.update(frame, { progress: { ...progress, phase: 'preparing' }, working: true, wakeAt: undefined });
  turn.commands.push(prepareCommand(frame.path, progress, turn.state));
}

export function send(prepared: Call, ticket: string, policy: CallPolicy): void {
  if (prepared.progress.typed) return takeSchemaCheck(prepared, ticket, policy, prepared.progress.typed);
  const { turn, block, frame } = prepared;
  const named =
    policy.server === undefined ? prepared : { ...prepared, progress: { ...prepared.progress, server: policy.server } };
  // Only a step's first attempt can repeat another step's call.
  const unsettled = named.progress.ticket === null ? findUnsettled(named) : undefined;
  const call = unsettled ? { ...named, progress: { ...named.progress, origin: unsettled.origin } } : named;
  const { progress } = call;
  const repeatable = isRepeatable({ ...policy, annotatedSafe: annotationOf(call, policy) }, block.options);
  if (progress.fallback && (!repeatable || policy.requiresApproval)) {
    noteInherited(turn, progress.earlierConnection);
    return reuse(turn, frame, progress.fallback);
  }
  // The settings or the annotations may have changed since the attempt that is being repeated.
  if (progress.doubt !== null && !repeatable) return askAboutOutcome(call, progress.doubt);
  // Starting a child is repeatable only because it finds the same child, and this step would start another.
  if (unsettled && (!repeatable || progress.target.kind === 'workflow')) {
    const reason = `This run has called it at ${unsettled.path}, which may have had its effect, and is about to call it again.`;
    return askAboutOutcome({ ...named, progress: { ...named.progress, heldFor: 'earlier_call' } }, reason);
  }
  if (!repeatable && !progress.task && isQuarantined(call))
    return askAboutOutcome({ ...call, progress: { ...progress, heldFor: 'quarantine' } }, QUARANTINED);
  const needsApproval = policy.requiresApproval || (progress.madeBefore !== undefined && !repeatable);
  if (needsApproval && !progress.approved) return askForApproval(call);
  noteOpened(turn, policy.connection);
  const posting = policy.via && { via: policy.via, repeatable: policy.repeatable, version: 0, stored: 0 };
  const sent: CallProgress = { ...progress, phase: 'sent', ticket, repeatable, posting };
  if (posting) return void post({ ...call, progress: sent }, {});
  turn.update(frame, { progress: sent });
  turn.commands.push(sendCommand(frame.path, block, sent));
}

function annotationOf({ turn, progress }: Call, policy: CallPolicy): boolean | undefined {
  if (policy.via) return progress.annotatedSafe;
  // An agent that deduplicates messages knows a repeat only by its id, and this one has a new id.
  const isAgent = progress.target.kind === 'a2a' || progress.target.kind === 'handoff';
  const hasNewId = isAgent && progress.origin === null && progress.ticket === null && turn.state.semantics >= 2;
  return hasNewId ? false : policy.annotatedSafe;
}

/** What a person typed has been checked against the tool's schema. If it does not fit, they are asked again. */
function takeSchemaCheck(call: Call, ticket: string, policy: CallPolicy, typed: TypedValue): void {
  const { misfit } = policy;
  const progress = { ...call.progress, typed: undefined };
  if ('result' in typed) {
    if (misfit === undefined) return takeResult({ ...call, progress }, typed.result);
    return askAboutOutcome({ ...call, progress }, `The result that was given does not fit the tool: ${misfit}.`);
  }
  if (misfit === undefined) return send({ ...call, progress }, ticket, policy);
  call.turn.record(call.frame, { type: 'step_edited', input: typed.before });
  if (call.block.editsTo !== undefined) call.turn.assign(call.frame, call.block.editsTo, null);
  const undone = { ...progress, approved: false, arguments: typed.before, envSlots: progress.slotsBefore ?? [] };
  askForApproval({ ...call, progress: undone }, `The changed arguments do not fit the tool: ${misfit}.`);
}

export function takeResult(call: Call, value: Json): void {
  const { turn, frame, progress } = call;
  const wanted = frame.block < 0 ? readPath(progress.arguments, ['input', 'schema']) : undefined;
  const problems =
    wanted?.found && isJsonObject(wanted.value) ? schemaProblems(wanted.value, value, 'answer', turn.plan) : [];
  if (problems.length > 0) {
    const message = `The answer does not fit the work item: ${problems.join('; ')}.`;
    return takeSetback(call, { kind: 'refused', code: 'invalid_output', message });
  }
  turn.state.bytes += weigh(value);
  turn.succeed(frame, value);
}

export function takeSetback(call: Call, setback: Setback): void {
  call.turn.closeItem(call.frame, 'cancelled');
  const { typed } = call.progress;
  // A server that is gone must not keep a person from settling its call.
  if (typed && 'result' in typed) return takeResult(call, typed.result);
  const verdict = judge(setback, call.progress, call.block.options);
  switch (verdict.kind) {
    case 'retry':
      return retry({ ...call, progress: { ...call.progress, ...verdict.changes } }, setback.message, verdict.delayMs);
    case 'fail':
      return call.turn.fail(call.frame, verdict.code, setback.message, verdict.uncertain ? 'unknown' : undefined);
    case 'unknown':
      return askAboutOutcome({ ...call, progress: { ...call.progress, ...verdict.changes } }, setback.message);
    case 'escalate':
      return escalate({ ...call, progress: { ...call.progress, ...verdict.changes } }, setback.message);
  }
}

export function retry(call: Call, reason: string, delayMs: number): void {
  const { turn, frame } = call;
  const progress = { ...call.progress, attempt: call.progress.attempt + 1 };
  turn.record(frame, { type: 'step_retrying', attempt: progress.attempt, reason, delayMs });
  if (delayMs === 0) prepare({ ...call, progress });
  else turn.update(frame, { progress: { ...progress, phase: 'backoff' }, working: true, wakeAt: turn.now + delayMs });
}

export function askForApproval({ turn, frame, progress }: Call, note = progress.madeBefore): void {
  const { target } = progress;
  const danger = target.kind === 'tool' && target.dangerous ? ' It is marked as dangerous.' : '';
  const question = `Call ${targetName(target)} with these arguments?${danger}`;
  const prompt = note === undefined ? question : `${note} ${question}`;
  turn.openItem(
    frame,
    {
      kind: 'approval',
      prompt,
      data: describeCall(progress),
      schema: gateAnswer(progress.inputSchema),
      approvers: null,
    },
    { progress: { ...progress, phase: 'approval' } },
  );
}

/** `progress` says whether the call stays open meanwhile, or is sent again with the answer. */
export function askForInput({ turn, frame, progress }: Call, question: Question): void {
  turn.state.bytes += weigh([question.prompt, question.schema, question.data]);
  turn.openItem(
    frame,
    { ...question, kind: question.kind ?? 'input', approvers: approversOf(frame, progress) },
    { progress },
  );
}

function askAboutOutcome({ turn, block, frame, progress }: Call, reason: string): void {
  const summary = `${targetName(progress.target)} may or may not have run. ${reason}`;
  // A held call has not been sent by this step, and failing it could send the workflow round a loop for ever.
  if (block.options.onUnknown === 'fail' && !progress.heldFor)
    return turn.fail(frame, 'unknown_outcome', summary, 'unknown');
  const prompt = `${summary}${/[.!?]$/.test(summary) ? '' : '.'} Check what happened, then retry the call, fail the step, or give its result.`;
  const data = { ...describeCall(progress), reason };
  turn.openItem(
    frame,
    { kind: 'unknown_outcome', prompt, data, schema: RESOLUTION_ANSWER, approvers: approversOf(frame, progress) },
    { progress: { ...progress, phase: 'unknown', askedInQuarantine: turn.state.quarantine } },
  );
}

function escalate({ turn, frame, progress }: Call, reason: string): void {
  const prompt = `The handoff to ${targetName(progress.target)} did not succeed. ${reason} Try it again, fail it, or give its result.`;
  turn.openItem(
    frame,
    {
      kind: 'escalation',
      prompt,
      data: { ...describeCall(progress), reason },
      schema: RESOLUTION_ANSWER,
      approvers: approversOf(frame, progress),
    },
    { progress: { ...progress, phase: 'escalated' }, wakeAt: undefined },
  );
}

/** Whoever settles the handoff of a work item answers that item, so they must be among its approvers. */
function approversOf(frame: Frame, progress: CallProgress): string[] | null {
  const named = frame.block < 0 ? readPath(progress.arguments, ['approvers']) : undefined;
  return named?.found && isJsonList(named.value) ? named.value.map((name) => asText(name)) : null;
}
