import { jsonEquals } from '@belay/workflow-model';
import { judgeEdit, send } from '../calls/attempts.ts';
import type { Call } from '../calls/call-state.ts';
import { isRepeatable } from '../calls/failed-attempts.ts';
import type { CallPolicy } from '../events.ts';

const NO_EDITS = "a run's input cannot be changed, so reject this run and start another";

/**
 * Goes on with a call that has just been prepared, once its verdict is in the history. If its work item is still open,
 * it was prepared only to judge an approver's edit.
 */
export function sendJudged(call: Call, ticket: string, policy: CallPolicy): void {
  const { interpreter, frame, progress } = call;
  const { input } = interpreter.state;
  const goOn = progress.phase === 'approval' ? judgeEdit : send;
  if (frame.role !== 'start' || jsonEquals(progress.arguments, input))
    return goOn(noteVerdict(call, policy), ticket, policy);
  // The run's idempotency key, queue and labels have been worked out from its input, so an edit is taken back.
  const typed = progress.typed ?? { arguments: progress.arguments, before: input };
  const { denied: _, ...undenied } = policy;
  goOn({ ...call, progress: { ...progress, typed } }, ticket, { ...undenied, misfit: NO_EDITS });
}

/** Records which policies apply to a call that has just been prepared, if that has changed. */
function noteVerdict(call: Call, prepared: CallPolicy): Call {
  const { interpreter, block, frame, progress } = call;
  const { denied, approvals } = prepared;
  // An earlier run's result is about to be reused, so there is no call for the verdict to apply to.
  if (progress.fallback && (prepared.requiresApproval || !isRepeatable(prepared, block.options))) return call;
  if (denied) interpreter.record(frame, { type: 'step_judged', verdict: 'denied', rules: [denied.policy] });
  if (denied || (!approvals && !progress.askingPolicies)) return call;
  // Neither of these is a new call, so neither was judged.
  if (progress.resume || (progress.typed && 'result' in progress.typed)) return call;
  const rules = approvals?.flatMap(({ policy }) => policy ?? []) ?? [];
  if (JSON.stringify(rules) === JSON.stringify(progress.askingPolicies ?? [])) return call;
  if (rules.length > 0) interpreter.record(frame, { type: 'step_judged', verdict: 'approval', rules });
  return { ...call, progress: { ...progress, askingPolicies: rules } };
}
