import { randomUUID } from 'node:crypto';
import { startTcpProxy } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../src/open-store.ts';
import { skipAhead } from './support/clock.ts';
import { lockRun, untilBlocked } from './support/races.ts';
import { storeForFile } from './support/test-store.ts';
import { until } from './support/until.ts';

const db = await storeForFile();
const OUTAGE = { code: 'database_unavailable' };

async function open(url) {
  const logged = [];
  const log = (fields, message) => logged.push(`${message} ${fields.reason ?? ''}`);
  const store = await openStore(url, { logger: { warn: log, info: log } });
  onTestFinished(() => store.close());
  return { store, logged };
}

async function behindProxy() {
  const proxy = await startTcpProxy(db.url);
  onTestFinished(() => proxy.close());
  return { proxy, ...(await open(proxy.url)) };
}

const sessions = async () =>
  (
    await db.sql("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'belay'")
  ).map(({ pid }) => pid);

test('a statement on a silent connection fails as an outage, and every pool then has new connections', async () => {
  const before = await sessions();
  const { proxy, store, logged } = await behindProxy();
  const useEachPool = () =>
    Promise.all([store.ping(), store.journal.renew([], 1), store.runs.stranded(), store.plans.read('default', 'none')]);
  await Promise.all([useEachPool(), useEachPool()]);
  const silenced = (await sessions()).filter((pid) => !before.includes(pid));
  expect(silenced.length).toBeGreaterThan(4);
  proxy.silence();

  await expect(store.ping()).rejects.toMatchObject({ ...OUTAGE, message: expect.stringContaining('went silent') });
  await useEachPool();
  await until(async () => !(await sessions()).some((pid) => silenced.includes(pid)));
  expect(logged).toEqual([expect.stringMatching(/not available.*went silent/)]);
  skipAhead(5000);
  await store.ping();
  expect(logged.at(-1)).toContain('available again');
});

test('a statement that is only slow is waited for', async () => {
  const { proxy, store } = await behindProxy();
  const lease = await db.leaseRun();
  const letGo = await lockRun(db, lease);
  const renewing = store.journal.renew([lease], 60_000);
  await untilBlocked(db, 1);
  const opened = proxy.connections;
  // Each new connection is the watch asking whether Postgres is still at work.
  await until(() => proxy.connections >= opened + 2);
  await letGo();
  expect(await renewing).toMatchObject([{ inboxCount: 0 }]);
});

test('while Postgres cannot be reached at all, a statement is given up too, and the store still closes', async () => {
  const { proxy, store } = await behindProxy();
  await Promise.all([store.ping(), store.runs.stranded()]);
  const heal = proxy.partition();
  await expect(store.ping()).rejects.toMatchObject(OUTAGE);
  heal();
  await store.ping();
  proxy.partition();
  await store.close();
});

test('leases are renewed, claimed and swept while requests hold all of their own connections', async () => {
  const [lease, blocked, ready] = [await db.leaseRun(), await db.createRun(), await db.createRun()];
  const letGo = await lockRun(db, blocked);
  const event = { type: 'cancel_requested', by: 'ann', at: 0 };
  const requests = Array.from({ length: 20 }, () => db.journal.signal(blocked, event).catch(() => null));
  await untilBlocked(db, 6);
  expect(await db.journal.renew([lease], 60_000)).toMatchObject([{ inboxCount: 0 }]);
  expect(await db.journal.claim([ready], 60_000)).toMatchObject([{ epoch: 1 }]);
  expect(await db.journal.hasExpiredLease(undefined)).toBe(false);
  await letGo();
  await Promise.all(requests);
});

async function urlOfRole(limit) {
  const name = `limited_${randomUUID().slice(0, 8)}`;
  await db.sql(`CREATE ROLE ${name} LOGIN PASSWORD 'pw' CONNECTION LIMIT ${limit};
    GRANT ALL ON SCHEMA public TO ${name}; GRANT ALL ON ALL TABLES IN SCHEMA public TO ${name}`);
  return Object.assign(new URL(db.url), { username: name, password: 'pw' }).href;
}

test.each([
  [
    'a wrong password',
    async () => Object.assign(new URL(db.url), { password: 'wrong' }).href,
    /password authentication/,
  ],
  ['no password', async () => Object.assign(new URL(db.url), { password: '' }).href, /Check .*DATABASE_URL/],
  ['a database that does not exist', async () => `${db.url}_not`, /does not exist/],
  ['TLS that the server lacks', async () => `${db.url}?sslmode=verify-full`, /does not support SSL/],
  ['a role that may open no connection', () => urlOfRole(0), /Raise its CONNECTION LIMIT/],
  ['a role that may open too few', () => urlOfRole(5), /only 5 connections.*at least 10.*role limited_/],
])('%s is not worth waiting for', async (_, url, message) => {
  await expect(openStore(await url())).rejects.toMatchObject({
    code: 'bad_settings',
    message: expect.stringMatching(message),
  });
});

test('under a low connection limit the pools shrink, so that no burst is refused', async () => {
  const { store, logged } = await open(await urlOfRole(10));
  await store.reserveConnections();
  const burst = () => [
    store.ping(),
    store.journal.renew([], 1),
    store.runs.stranded(),
    store.plans.read('default', 'no'),
  ];
  await Promise.all(Array.from({ length: 20 }, burst).flat());
  expect(logged).toEqual([]);
});

test('a full disk fails the health check from the first write that meets it, until writes work again', async () => {
  const { store, logged } = await open(db.url);
  await db.sql(`CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
    CREATE TRIGGER no_space BEFORE INSERT ON plans EXECUTE FUNCTION no_space()`);
  await expect(store.plans.save('default', 'hash', '{}', '""')).rejects.toMatchObject(OUTAGE);
  await expect(store.ping()).rejects.toMatchObject({ code: 'disk_full' });
  expect(logged).toEqual([expect.stringMatching(/disk is full.*No space left/)]);
  await db.sql('DROP TRIGGER no_space ON plans');
  skipAhead(5000);
  await store.ping();
  await store.ping();
});
