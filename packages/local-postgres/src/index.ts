export {
  type PrivatePostgres,
  type PrivatePostgresOptions,
  removePrivatePostgres,
  startPrivatePostgres,
} from './private-postgres.ts';
export { freePort } from './processes/free-port.ts';
export { joinRoster, readRoster, withLock } from './processes/roster.ts';
export { isRoot, run, serverAccount } from './processes/run.ts';
export { findOrInstall } from './programs/find-or-install.ts';
export { postgresProgram } from './programs/postgres-program.ts';
export type { Program } from './programs/program.ts';
