export { BelayError, messageOf } from './belay-error.ts';
export type { Diagnostic } from './diagnostics/diagnostic.ts';
export type * from './plan/expression.ts';
export type * from './plan/plan.ts';
export { listBlocks } from './plan/walk.ts';
export * from './values/json.ts';
