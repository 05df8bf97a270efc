import type { SweepRequest } from '@belay/runtime';
import { beforeEach, expect, test } from 'vitest';
import { commit } from '../support/commits.ts';
import { holdOpen, lockRun, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal } = db;
beforeEach(() => db.sql('DELETE FROM runs'));

async function sweep(request: Partial<SweepRequest> = {}) {
  const wakes = await journal.sweep({ states: ['parked', 'leased'], overdueMs: 0, limit: 100, ...request });
  return wakes.map(({ runId }) => runId).toSorted();
}

async function parkedRun(wakeInMs: number | null) {
  const lease = await db.leaseRun();
  await journal.append([commit(lease, { release: { kind: 'park', wakeInMs } })]);
  return lease;
}

test('of many claims at once, one wins', async () => {
  const run = await db.createRun();
  const letGo = await lockRun(db, run);
  const claims = Promise.all(Array.from({ length: 3 }, () => journal.claim([run, run], 60_000)));
  await untilBlocked(db, 3);
  await letGo();
  expect((await claims).flat().filter(Boolean)).toMatchObject([{ epoch: 1 }]);
});

test('a run that pins other semantics is left for a worker that has them', async () => {
  const run = await db.createRun();
  await db.sql('UPDATE runs SET semantics = semantics + 1');
  expect(await journal.claim([run], 1000)).toEqual([null]);
});

test('an expired lease can be renewed until it is swept, and is fenced from then on', async () => {
  const lease = await db.leaseRun();
  await db.makeDue(lease);
  expect(await journal.renew([lease], 60_000)).toMatchObject([{ inboxCount: 0 }]);
  expect(await sweep()).toEqual([]);

  await db.makeDue(lease);
  expect(await sweep()).toEqual([lease.runId]);
  expect(await journal.claim([lease], 60_000)).toMatchObject([{ epoch: 3, recoveries: 1 }]);
  expect(await journal.renew([lease], 60_000)).toEqual([null]);
  expect(await journal.append([commit(lease)])).toEqual([null]);
});

test('only progress resets the count of recoveries', async () => {
  const lease = await db.leaseRun();
  await db.sql('UPDATE runs SET recoveries = 2');
  await journal.append([commit(lease)]);
  expect(await db.row(lease)).toMatchObject({ recoveries: 2 });
  await journal.append([commit(lease, { afterSeq: 1, progressed: true })]);
  expect(await db.row(lease)).toMatchObject({ recoveries: 0 });
});

test('a parked run is woken once its time has come, which is no recovery', async () => {
  const [due] = [await parkedRun(-1), await parkedRun(3_600_000), await parkedRun(null)];
  expect(await sweep()).toEqual([due.runId]);
  expect(await db.row(due)).toMatchObject({ state: 'ready', recoveries: 0, wake_generation: 1 });
});

test('two sweepers at once wake each run once', async () => {
  const runs = await Promise.all(Array.from({ length: 20 }, () => parkedRun(-1)));
  const letGo = await holdOpen(db, 'LOCK TABLE runs');
  const sweeps = Promise.all([sweep({ limit: 15 }), sweep({ limit: 15 })]);
  await untilBlocked(db, 2);
  await letGo();
  expect((await sweeps).flat().toSorted()).toEqual(runs.map(({ runId }) => runId).toSorted());
});

test('a sweep passes over a locked run, and the next one finds it', async () => {
  const [locked, free] = [await parkedRun(-1), await parkedRun(-1)];
  const letGo = await lockRun(db, locked);
  expect(await sweep()).toEqual([free.runId]);
  await letGo();
  expect(await sweep()).toEqual([locked.runId]);
});

test('a wake counts as lost only once it is overdue, and is replaced under a new generation', async () => {
  const [old, recent] = [await db.createRun(), await db.createRun()];
  await db.makeDue(old, 7_200_000);
  await db.makeDue(recent);
  expect(await sweep()).toEqual([]);
  const wakes = await journal.sweep({ states: ['ready'], overdueMs: 3_600_000, limit: 10 });
  expect(wakes).toEqual([{ ...old, generation: 1, wasLeased: false }]);
});

test('a sweep with a limit takes the runs that have been due longest', async () => {
  const [, oldest] = [await parkedRun(-1), await parkedRun(-3_600_000)];
  expect(await sweep({ limit: 1 })).toEqual([oldest.runId]);
});

test('a sweep for one family leaves other runs alone', async () => {
  const [root, child] = [await parkedRun(-1), await parkedRun(-1), await parkedRun(-1)];
  await db.sql('UPDATE runs SET ancestors = ARRAY[$1::uuid] WHERE id = $2', root.runId, child.runId);
  expect(await sweep({ rootId: root.runId })).toEqual([root.runId, child.runId].toSorted());
});
