import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Connections } from '../src/connections.ts';
import { Database } from '../src/database.ts';
import { openPrisma } from '../src/prisma.ts';
import { lockRun, untilBlocked } from './support/races.ts';
import { storeForFile } from './support/test-store.ts';

const db = await storeForFile();

function connectionsTo(url) {
  const connections = new Connections(url);
  onTestFinished(() => connections.close());
  return connections;
}

/** `setting` stands for what an operator has set for the whole server. */
function sessionWith(setting = 'work_mem=4MB') {
  const database = new Database(connectionsTo(`${db.url}?options=${encodeURIComponent(`-c ${setting}`)}`), 'requests');
  return (text: string, ...values: unknown[]) => database.query({ name: '', text }, values);
}

test.each([
  ['synchronous_commit', 'off', 'on'],
  ['synchronous_commit', 'remote_apply', 'remote_apply'],
  ['default_transaction_isolation', 'serializable', 'read committed'],
])('where the server sets %s to %s, statements run with %s', async (name, given, used) => {
  expect(await sessionWith(`${name}=${given}`)('SELECT current_setting($1) AS used', name)).toEqual([{ used }]);
});

test('a statement that the database refuses is not an outage', async () => {
  await expect(sessionWith()('SELECT 1 / 0')).rejects.toMatchObject({ code: '22012' });
});

const circular = { toPostgres: () => circular };

test.each([
  ['a value that JSON cannot hold', [{ id: 1n }], /BigInt/],
  ['a value that contains itself', [circular], /circular reference/],
  ['no values', [], /no parameter/],
  ['too many values', [1, 2], /supplies 2 parameters/],
])('a statement with %s is not an outage, and the next statement works', async (_, values, message) => {
  const query = sessionWith();
  const error = await query('SELECT $1::text', ...values).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.code).not.toBe('database_unavailable');
  expect(await query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
});

test('a bug in the check of a new connection is not an outage', async () => {
  const database = new Database(connectionsTo(db.url), 'requests', (client) => client.missing());
  await expect(database.query({ name: '', text: 'SELECT 1' }, [])).rejects.toBeInstanceOf(TypeError);
});

test('a connection that is cut mid-statement is an outage, though Postgres reports nothing', async () => {
  let socket;
  const database = new Database(
    connectionsTo(db.url),
    'requests',
    async (client) => void (socket = client.connection.stream),
  );
  await lockRun(db, await db.createRun());
  const waiting = database.query({ name: '', text: 'SELECT FROM runs FOR UPDATE' }, []).catch((error) => error);
  await untilBlocked(db, 1);
  socket.destroy();
  expect(await waiting).toMatchObject({ code: 'database_unavailable' });
});

test("a trigger's exception in one of Prisma's queries is not an outage", async () => {
  await db.sql(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'Not here'; END $$;
    CREATE TRIGGER refuse BEFORE DELETE ON task_messages EXECUTE FUNCTION refuse()`);
  const error = await db.store.tasks.removeMessage('default', 'any').catch((thrown) => thrown);
  expect(error.message).toMatch(/Not here/);
  expect(error.code).not.toBe('database_unavailable');
});

test("a value that the database refuses in one of Prisma's queries is not an outage", async () => {
  const listing = db.store.workflows.revisions({ namespace: 'default', id: 'any' }, 2 ** 40, 1);
  await expect(listing).rejects.toThrow(/out of range/);
  await expect(listing).rejects.not.toMatchObject({ code: 'database_unavailable' });
});

test("a wait past the server's lock timeout is an outage, so that it fails no run", async () => {
  await lockRun(db, await db.createRun());
  const waiting = sessionWith('lock_timeout=1')('SELECT FROM runs FOR UPDATE');
  await expect(waiting).rejects.toMatchObject({ code: 'database_unavailable' });
});

test('a session that is ended mid-statement is an outage, and the next statement gets a new one', async () => {
  const query = sessionWith();
  await lockRun(db, await db.createRun());
  const waiting = query('SELECT FROM runs FOR UPDATE').catch((error) => error);
  await untilBlocked(db, 1);
  await db.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pg_blocking_pids(pid) <> '{}'`);
  expect(await waiting).toMatchObject({ code: 'database_unavailable' });
  expect(await query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
});

test.each(['XX000', '08P01', '53300', '28P01', '0A000'])(
  'a connection that a pooler refuses with FATAL %s is an outage',
  async (code) => {
    // An ErrorResponse of Postgres's wire protocol: its type, its length, and its fields.
    const fields = Buffer.from(`SFATAL\0C${code}\0MToo many clients\0\0`);
    const refusal = Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]);
    const pooler = createServer((socket) =>
      socket.on('error', () => undefined).once('data', () => socket.end(refusal)),
    );
    await once(pooler.listen(0, '127.0.0.1'), 'listening');
    const url = `postgres://belay@127.0.0.1:${Object(pooler.address()).port}/belay`;
    const [database, prisma] = [
      new Database(connectionsTo(url), 'requests'),
      openPrisma(connectionsTo(url), async () => undefined),
    ];
    onTestFinished(() => Promise.all([prisma.$disconnect(), once(pooler.close(), 'close')]));

    const outage = { code: 'database_unavailable' };
    await expect(database.query({ name: '', text: 'SELECT 1' }, [])).rejects.toMatchObject(outage);
    await expect(prisma.plan.findFirst()).rejects.toMatchObject(outage);
  },
);
