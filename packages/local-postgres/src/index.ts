export {
  type PrivatePostgres,
  type PrivatePostgresOptions,
  removePrivatePostgres,
  startPrivatePostgres,
} from './private-postgres.ts';
export { freePort } from './processes/free-port.ts';
export { joinRoster, readRoster, withLock } from './processes/roster.ts';
export { findOrInstall } from './programs/find-or-install.ts';
export type { Program } from './programs/program.ts';
