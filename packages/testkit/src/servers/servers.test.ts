import { Redis } from 'ioredis';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { startPostgres } from './postgres.ts';
import { startRedis } from './redis.ts';
import { createDatabase, sharedRedisUrl } from './shared-servers.ts';

async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

function command(url: string, name: string, ...args: string[]) {
  const client = new Redis(url, { retryStrategy: () => null }).on('error', () => {});
  return client.call(name, ...args).finally(() => client.disconnect());
}

test('each database starts empty, and is gone once dropped', async () => {
  const [a, b] = await Promise.all([createDatabase(), createDatabase()]);
  await query(a.url, 'create table mine ()');
  await expect(query(b.url, 'table mine')).rejects.toThrow(/does not exist/);
  await Promise.all([a.drop(), b.drop()]);
  await expect(query(a.url, 'select 1')).rejects.toThrow(/does not exist/);
});

test('the shared Redis never evicts', async () => {
  expect(await command(sharedRedisUrl(), 'info', 'memory')).toContain('maxmemory_policy:noeviction');
});

test('a Postgres of its own keeps committed rows through a crash', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  expect(await query(postgres.url, 'show fsync')).toEqual([{ fsync: 'on' }]);
  await query(postgres.url, 'create table kept as select 1 as n');
  await postgres.restart();
  expect(await query(postgres.url, 'table kept')).toEqual([{ n: 1 }]);
});

test('a Redis of its own is empty after a flush, and after a stop and a restart', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  await command(redis.url, 'set', 'key', '1');
  await redis.flush();
  expect(await command(redis.url, 'dbsize')).toBe(0);

  await command(redis.url, 'set', 'key', '1');
  await redis.stop();
  await expect(command(redis.url, 'ping')).rejects.toThrow(/closed/);
  await redis.restart();
  expect(await command(redis.url, 'dbsize')).toBe(0);
});
