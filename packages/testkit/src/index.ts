export { freePort } from '@belay/local-postgres';
export * from './ledger/index.ts';
export { startPostgres, type TestPostgres } from './servers/postgres.ts';
export { startRedis, type TestRedis } from './servers/redis.ts';
export { createDatabase, sharedRedisUrl, type TestDatabase } from './servers/shared-servers.ts';
export type { BelayProcess } from './stack/belay-process.ts';
export { ADMIN_KEY, Project, type Server } from './stack/project.ts';
export { tempDir } from './temp-dir.ts';
