export type { LedgerEntry } from './entries.ts';
export { createLedger, type Ledger, type ServedLedger, type ServeOptions, type StdioOptions } from './ledger.ts';
export { filesystemServer, memoryServer } from './official-servers.ts';
export type { Revision } from './server/options.ts';
export type { ServerCommand } from './server-command.ts';
