export { mergeFindings } from '../diagnostics/report.ts';
export { type Inspection, inspectWorkflow } from '../formats/inspect-workflow.ts';
export { checkSchemas, type Unchecked } from '../tools/check-schemas.ts';
export { buildLock, listServers } from './build-lock.ts';
export { checkListed, checkLocked, findUnlocked } from './check-locked.ts';
export { compareLock, type LockChange } from './compare-lock.ts';
export type { KnownServers, Listings } from './known-servers.ts';
export {
  formatLock,
  LARGEST_LOCK,
  LOCK_FILE,
  type Lock,
  type LockReading,
  lockJsonSchema,
  readLock,
} from './lock-file.ts';
