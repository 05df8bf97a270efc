/** The work item that holds a call until its approvals meet every rule. */
import type { ApprovalRule } from '@belay/workflow-model';
import { approvalsNeeded, approvalsThatHold, mergeRules, shortest, termsOf } from '../approval-rules.ts';
import type { ItemRequest } from '../records.ts';
import { gateAnswer } from '../work-items.ts';
import type { Call, CallState } from './call-state.ts';
import { describeCall, targetName } from './targets.ts';

/** Rules only add up, so an edit never lowers what a call needs. */
export function withRules(call: Call, rules: readonly ApprovalRule[] | undefined): Call {
  if (!rules?.length) return call;
  return { ...call, progress: { ...call.progress, rules: mergeRules(call.progress.rules, rules) } };
}

export function isApproved({ approved, rules, approvals = [], task, resume }: CallState): boolean {
  // To carry on with what the other side has begun is no new call.
  return approved && (!rules || task !== undefined || resume !== undefined || approvalsNeeded(rules, approvals) === 0);
}

export function askForApproval({ interpreter, frame, progress }: Call, note = progress.madeBefore): void {
  const { rules, approvals = [] } = progress;
  const carried = rules && progress.approved ? approvalsThatHold(rules, approvals) : [];
  const timeoutMs = rules && shortest(rules, 'timeoutMs');
  interpreter.openItem(
    frame,
    { ...requestOf(progress, note), ...(carried.length > 0 && { carried }) },
    {
      progress: { ...progress, phase: 'approval', ...(rules && { approved: false, askedAt: interpreter.now }) },
      wakeAt: timeoutMs === undefined ? undefined : interpreter.now + timeoutMs,
    },
  );
}

/** Edited arguments have been judged while their item is open. The item takes on any rules that they add. */
export function raiseItem(call: Call, rules: readonly ApprovalRule[] | undefined): void {
  const { interpreter, frame } = call;
  const { progress } = withRules(call, rules);
  const timeoutMs = shortest(progress.rules ?? [], 'timeoutMs');
  interpreter.update(frame, {
    progress: { ...progress, isJudging: undefined },
    working: false,
    wakeAt: timeoutMs === undefined ? undefined : (progress.askedAt ?? interpreter.now) + timeoutMs,
  });
  if (frame.item !== undefined && progress.rules?.length !== call.progress.rules?.length)
    interpreter.record(frame, { type: 'item_raised', item: frame.item, ...requestOf(progress, progress.madeBefore) });
}

export function expireApproval({ interpreter, frame, progress }: Call): void {
  interpreter.closeItem(frame, 'expired');
  const message = `The call to ${targetName(progress.target)} was not approved in time.`;
  interpreter.fail(frame, 'timed_out', message, progress.doubt === null ? undefined : 'unknown');
}

function requestOf(progress: CallState, note: string | undefined): ItemRequest {
  const { target } = progress;
  const danger = target.kind === 'tool' && target.dangerous ? ' It is marked as dangerous.' : '';
  const question = `Call ${targetName(target)} with these arguments?${danger}`;
  return {
    kind: 'approval',
    prompt: note === undefined ? question : `${note} ${question}`,
    data: describeCall(progress),
    schema: gateAnswer(progress.inputSchema),
    ...termsOf(progress.rules),
  };
}
