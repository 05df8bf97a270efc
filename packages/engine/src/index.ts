export { type Advance, advance } from './advance.ts';
export type * from './commands.ts';
export type * from './events.ts';
export { outstanding } from './outstanding.ts';
export * from './records.ts';
export { bequest, type RetryChoice } from './retry/bequest.ts';
export type { EarlierStep, Origin } from './retry/earlier-step.ts';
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
