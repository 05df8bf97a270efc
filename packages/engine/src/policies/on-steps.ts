// The engine's own part in policies: it shows a verdict on the step, and holds a run whose start needs an approval.
import type { CallBlock, Plan } from '@belay/workflow-model';
import type { Call } from '../calls/call-state.ts';
import type { CallPolicy } from '../events.ts';

/** The id and the path of the step that comes before all others when a policy applies to `workflow:ID`. */
export const START_STEP = 'policy:start';

const startBlocks = new WeakMap<Plan, CallBlock>();

/**
 * A call of the run's own workflow, with the run's input. It is judged and approved as any call is, and sending it does
 * nothing. Once it has succeeded, the plan's root starts.
 */
export function startBlockOf(plan: Plan): CallBlock {
  const block: CallBlock = startBlocks.get(plan) ?? {
    kind: 'call',
    id: START_STEP,
    step: START_STEP,
    position: { line: 1, column: 1 },
    target: { kind: 'workflow', workflow: plan.id, start: true },
    arguments: { kind: 'reference', root: { kind: 'input' }, path: [], missing: 'null' },
    options: {},
  };
  startBlocks.set(plan, block);
  return block;
}

/** Records which policies apply to a call that has just been prepared, if that has changed. */
export function noteVerdict(call: Call, { denied, approvals }: CallPolicy): Call {
  const { interpreter, frame, progress } = call;
  if (denied) interpreter.record(frame, { type: 'step_judged', verdict: 'denied', rules: [denied.policy] });
  if (denied || (!approvals && !progress.askingPolicies)) return call;
  // Neither of these is a new call, so neither was judged.
  if (progress.resume || (progress.typed && 'result' in progress.typed)) return call;
  const rules = approvals?.flatMap(({ policy }) => policy ?? []) ?? [];
  if (JSON.stringify(rules) === JSON.stringify(progress.askingPolicies ?? [])) return call;
  if (rules.length > 0) interpreter.record(frame, { type: 'step_judged', verdict: 'approval', rules });
  return { ...call, progress: { ...progress, askingPolicies: rules } };
}
