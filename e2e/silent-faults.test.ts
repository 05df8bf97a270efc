import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startTcpProxy } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { apiAt, chain, eventually, node, projectForTest, query, startEmbedded } from './stack.ts';

test('a result that arrives while every connection to Postgres is silent is recorded, and nobody is asked', async () => {
  const { project, ledger, database } = await projectForTest({ settings: { worker: {} } });
  const proxy = await startTcpProxy(database.url);
  onTestFinished(() => proxy.close());
  const api = apiAt((await project.serve('up', { DATABASE_URL: proxy.url })).url);
  const { id } = await api.launch(chain(node('first', 'effect', { hold: 'first' }), node('second', 'effect')));
  await eventually(() => expect(ledger.calls('first')).toHaveLength(1));
  proxy.silence();
  ledger.release('first');
  expect(await eventually(() => api.settled(id))).toMatchObject({ status: 'completed' });
  expect([ledger.calls().length, await query(database, 'SELECT FROM work_items')]).toEqual([2, []]);
});

test('the private Postgres is started again after it is killed', async () => {
  const { project } = await projectForTest({ env: { DATABASE_URL: undefined } });
  const { api, worker } = await startEmbedded(project);
  const before = await api.run(chain(node('before', 'effect')));
  const folder = join(project.dir, '.belay/postgres');
  const data = await readFile(join(folder, 'location'), 'utf8').catch(() => join(folder, 'data'));
  process.kill(Number.parseInt(await readFile(join(data.trim(), 'postmaster.pid'), 'utf8'), 10), 'SIGKILL');
  await worker.process.printed(/private Postgres had ended, and has been started again/);
  expect(await eventually(() => api.run(chain(node('after', 'effect'))))).toMatchObject({ status: 'completed' });
  expect(await api.settled(before.id)).toMatchObject({ status: 'completed' });
});

test('while the disk is full, /readyz fails with the reason, the log has it, and a result that was held is kept', async () => {
  const { project, ledger, database } = await projectForTest();
  const { api, worker } = await startEmbedded(project);
  const { id } = await api.launch(chain(node('held', 'effect', { hold: 'held' })));
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));
  await query(
    database,
    `CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
    CREATE TRIGGER no_space BEFORE INSERT ON journal FOR EACH ROW EXECUTE FUNCTION no_space()`,
  );
  ledger.release('held');
  await worker.process.printed(/disk is full.*No space left on device/s);
  expect(await api.send('GET', '/readyz')).toMatchObject({
    status: 503,
    body: { checks: { database: 'failing' }, reasons: ["The database's disk is full."] },
  });
  await query(database, 'DROP TRIGGER no_space ON journal');
  expect(await api.settled(id)).toMatchObject({ status: 'completed' });
  await eventually(() => api.ok('GET', '/readyz'));
});
