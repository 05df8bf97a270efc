export { type Advance, advance } from './advance.ts';
export { targetName } from './calls/describe-call.ts';
export { type AnnotationTrust, isAnnotatedSafe, isGatedByService, policyWith, type ToolRules } from './calls/policy.ts';
export type * from './commands.ts';
export type * from './events.ts';
export * from './item-kinds.ts';
export { outstanding } from './outstanding.ts';
export { childPath } from './paths.ts';
export * from './records.ts';
export { bequest, type RetryChoice } from './retry/bequest.ts';
export { digestOf, type EarlierStep, type Origin, readEarlierSteps, writeEarlierSteps } from './retry/earlier-step.ts';
export { PastRun } from './retry/past-run.ts';
export { readSnapshot, writeSnapshot } from './snapshot.ts';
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
export { fencedBlocks } from './turns/code-fences.ts';
export { excerpt } from './turns/excerpt.ts';
export { isTurnRequest, judgeTurn, tokensLeft } from './turns/judge-turn.ts';
export { type OfferedTool, offerAgent, offerOwnTool, offerServerTool, toolboxOf } from './turns/offered-tools.ts';
export { askForJson } from './turns/structured-answer.ts';
export { legalName } from './turns/tool-names.ts';
export { totalUsage, type Usage } from './usage.ts';
