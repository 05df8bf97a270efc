import { randomBytes } from 'node:crypto';
import pg from 'pg';

export interface TestDatabase {
  readonly url: string;
  /** Ends its remaining sessions too. */
  drop(): Promise<void>;
}

/** A new empty database on the test run's Postgres, or on the server at `serverUrl`. */
export async function createDatabase(serverUrl = sharedUrl('BELAY_TEST_POSTGRES_URL')): Promise<TestDatabase> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  await execute(serverUrl, `CREATE DATABASE ${name}`);
  return {
    url: new URL(name, serverUrl).href,
    drop: () => execute(serverUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`),
  };
}

/** Test files use it side by side: keep to a key prefix of your own, and call `startRedis` to flush or kill one. */
export function sharedRedisUrl(): string {
  return sharedUrl('BELAY_TEST_REDIS_URL');
}

function sharedUrl(variable: string): string {
  const url = process.env[variable];
  if (url !== undefined) return url;
  throw new Error(
    'Only the "integration" project of vitest.config.ts has shared servers. Add this test to it, or start your own with startPostgres() or startRedis().',
  );
}

async function execute(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
