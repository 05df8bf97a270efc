import type { CallBlock, Plan } from '@belay/workflow-model';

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
