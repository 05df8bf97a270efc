export { type Advance, advance } from './advance.ts';
export {
  type Approval,
  approvalsMissing,
  approvalsNeeded,
  approvalsThatHold,
  excludesRequester,
  isDemanding,
} from './approval-rules.ts';
export { isRepeatable } from './calls/failed-attempts.ts';
export {
  type AnnotationTrust,
  findReconcileRule,
  gateOfServices,
  isAnnotatedSafe,
  policyWith,
  type ToolRules,
  withReconciling,
} from './calls/policy.ts';
export { reconcilerOf } from './calls/reconcile.ts';
export { targetName } from './calls/targets.ts';
export type * from './commands.ts';
export type * from './events.ts';
export { isTurnRequest, judgeTurn, tokensLeft } from './model-turns/judge-turn.ts';
export { askForJson, excerpt, fencedBlocks } from './model-turns/model-text.ts';
export {
  legalName,
  type OfferedTool,
  offerAgent,
  offerOwnTool,
  offerServerTool,
  offerWorkflow,
  toolboxOf,
} from './model-turns/offered-tools.ts';
export { outstanding } from './outstanding.ts';
export { childPath } from './paths.ts';
export { PROBE_SUFFIX, SETTLE_SUFFIX } from './plan-index.ts';
export {
  callersOf,
  type JudgedCall,
  matchesPattern,
  type Policies,
  type PolicyCaller,
  type PolicyRule,
  type PolicySettings,
  policiesOf,
  storedCallers,
  type Verdict,
  withVerdict,
} from './policies/policies.ts';
export { START_STEP } from './policies/start-step.ts';
export { type HttpRoute, SEARCH_NAME, type Transport } from './policies/tool-names.ts';
export * from './records.ts';
export { collectForReuse, type RetryChoice } from './retry/collect-for-reuse.ts';
export {
  digestOf,
  type EarlierStep,
  type Origin,
  readEarlierSteps,
  writeEarlierSteps,
} from './retry/earlier-step.ts';
export { ReplayedRun } from './retry/replayed-run.ts';
export { readSnapshot, writeSnapshot } from './snapshot.ts';
export { BUDGET_EXCEEDED, exactCost, refuseOverBudget, type Spending, totalUsage } from './spending.ts';
export {
  type Ending,
  type Failure,
  hasEnded,
  initialState,
  RUN_STATUSES,
  type RunState,
  type RunStatus,
  SEMANTICS_VERSION,
} from './state.ts';
export { readHandover } from './undo/duty.ts';
export { type CompensationState, compensationOf, NOT_UNDONE } from './undo/undoing.ts';
export { ITEM_KINDS, type ItemKind } from './work-items.ts';
