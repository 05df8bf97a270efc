import { startPostgres } from '../servers/postgres.ts';
import { startRedis } from '../servers/redis.ts';

/** Vitest's global set-up for integration tests. Its workers inherit the addresses through the environment. */
export async function setup(): Promise<() => Promise<void>> {
  // No test crashes the shared server, so it need not wait for the disk.
  const [postgres, redis] = await Promise.all([startPostgres({ fsync: 'off' }), startRedis()]);
  process.env.BELAY_TEST_POSTGRES_URL = postgres.url;
  process.env.BELAY_TEST_REDIS_URL = redis.url;
  return async () => {
    await Promise.all([postgres.stop(), redis.stop()]);
  };
}
