// Tests start hundreds of these. Written in JavaScript, this file can turn on the compile cache before any TypeScript
// is read, so that types are stripped only once.
import { enableCompileCache, flushCompileCache } from 'node:module';

enableCompileCache();
await import('./src/ledger/server/main.ts');
// Node would write the cache at exit, and most of these servers are killed.
flushCompileCache();
