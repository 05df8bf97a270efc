import { createDatabase, dumpBackup, startPostgres } from '@belay/testkit';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../src/open-store.ts';

async function sql(url, ...statements) {
  const client = new pg.Client(url);
  await client.connect();
  for (const statement of statements) await client.query(statement);
  await client.end();
}

async function quarantineOf(url) {
  const store = await openStore(url);
  return store.quarantine.read().finally(() => store.close());
}

async function usedDatabase() {
  const database = await createDatabase();
  onTestFinished(() => database.drop());
  expect((await quarantineOf(database.url)).since).toBeNull();
  return database;
}

test('upkeep of the database starts no quarantine, and nor does the end of one', async () => {
  const { url } = await usedDatabase();
  await sql(url, 'VACUUM FULL FREEZE installation', 'CLUSTER installation USING installation_pkey', 'CHECKPOINT');
  expect((await quarantineOf(url)).since).toBeNull();
  const store = await openStore(url);
  await store.quarantine.start('A test.', { name: 'test' }).then(() => store.quarantine.end({ name: 'test' }));
  await store.close();
  expect((await quarantineOf(url)).since).toBeNull();
});

test('a dump that is loaded over the same database is noticed, once, by however many processes', async () => {
  const { url } = await usedDatabase();
  const restore = await dumpBackup(url);
  await restore(url, '--clean');
  const [first, ...others] = await Promise.all([1, 2, 3].map(() => quarantineOf(url)));
  expect(first.reason).toBe('The data has been loaded from a dump.');
  expect(others).toEqual([first, first]);
});

test('a move to another cluster is noticed by a user with no special rights, and a crash is not taken for one', async () => {
  const restore = await dumpBackup((await usedDatabase()).url);
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  await sql(postgres.url, "CREATE ROLE plain LOGIN PASSWORD 'plain'", 'CREATE DATABASE moved OWNER plain');
  const url = `postgres://plain:plain@${new URL(postgres.url).host}/moved`;
  await restore(url);
  const noticed = await quarantineOf(url);
  expect(noticed.reason).toContain('another Postgres cluster');
  await postgres.restart();
  expect(await quarantineOf(url)).toEqual(noticed);

  await sql(
    Object.assign(new URL(postgres.url), { pathname: '/moved' }).href,
    'REVOKE ALL ON FUNCTION pg_control_system, pg_current_wal_lsn FROM public',
  );
  expect(await quarantineOf(url)).toEqual(noticed);
});
