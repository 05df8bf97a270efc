export { mergeFindings } from '../diagnostics/report.ts';
export { type Inspection, inspectWorkflow } from '../formats/inspect-workflow.ts';
export { checkSchemas, type Unchecked } from '../tools/check-schemas.ts';
export { listPossibleCalls, type PossibleCall } from '../tools/possible-calls.ts';
export { resolveToolName } from '../tools/resolve-tool-name.ts';
export { buildLock, listServers } from './build-lock.ts';
export { checkListed, checkLocked, findUnlocked } from './check-locked.ts';
export { compareLock, type LockChange } from './compare-lock.ts';
export { catalogOf, type KnownServers, type Listings, listingsOf } from './known-servers.ts';
export {
  formatLock,
  LARGEST_LOCK,
  LOCK_FILE,
  type Lock,
  type LockReading,
  lockJsonSchema,
  readLock,
} from './lock-file.ts';
