import { expect, test } from 'vitest';
import { CANCEL, commit, END, openItem, PARK } from '../support/commits.ts';
import { holdOpen, lockRun, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal } = db;

test('an append that is blocked behind a takeover writes nothing at all', async () => {
  const lease = await db.leaseRun();
  const item = openItem();
  await journal.append([commit(lease, { opened: [item] })]);
  const before = await db.everythingOf(lease);

  const finishTakeover = await holdOpen(db, 'UPDATE runs SET epoch = epoch + 2 WHERE id = $1', lease.runId);
  const closed = [{ id: item.id, status: 'cancelled' } as const];
  const stale = journal.append([commit(lease, { afterSeq: 1, snapshot: '{}', opened: [openItem(2)], closed })]);
  await untilBlocked(db, 1);
  await finishTakeover();

  expect(await stale).toEqual([null]);
  expect(await db.everythingOf(lease)).toEqual({ ...before, run: { ...before.run, epoch: 3 } });
});

test('a stale commit does not keep the rest of its batch from being written', async () => {
  const [lost, held] = [await db.leaseRun(), await db.leaseRun()];
  const results = await journal.append([
    commit({ ...lost, epoch: 0 }, { opened: [openItem(1)] }),
    commit(held, { opened: [openItem(2)] }),
  ]);
  expect(results).toMatchObject([null, { released: false }]);
  expect(await db.everythingOf(lost)).toMatchObject({ journal: [], items: [] });
  expect(await db.everythingOf(held)).toMatchObject({ journal: [{ seq: 1 }], items: [{ number: 2 }] });
});

test.each([
  ['goes on', null],
  ['parks', PARK],
  ['ends', END],
])('a commit that %s changes nothing when it is sent twice', async (_, release) => {
  const lease = await db.leaseRun();
  const sent = commit(lease, { snapshot: '{}', opened: [openItem()], release });
  await journal.append([sent]);
  const once = await db.everythingOf(lease);
  await journal.append([sent]);
  expect(once.journal).toHaveLength(1);
  expect(await db.everythingOf(lease)).toEqual(once);
});

test('a commit whose reply was lost is confirmed when it is sent again', async () => {
  const sent = commit(await db.leaseRun());
  const reply = await journal.append([sent]);
  expect(reply).toMatchObject([{ released: false }]);
  expect(await journal.append([sent])).toEqual(reply);
});

test('a duplicate that arrives after a later commit cannot rewind the run', async () => {
  const lease = await db.leaseRun();
  const first = commit(lease, { snapshot: 'old' });
  await journal.append([first]);
  await journal.append([commit(lease, { afterSeq: 1, snapshot: 'new', steps: 2 })]);
  const latest = await db.everythingOf(lease);
  expect(await journal.append([first])).toEqual([null]);
  expect(await db.everythingOf(lease)).toEqual(latest);
});

test.each(['append', 'renew', 'claim'] as const)('%s locks runs in id order, whatever its own', async (method) => {
  const create = () => (method === 'claim' ? db.createRun().then((run) => ({ ...run, epoch: 0 })) : db.leaseRun());
  const runs = (await Promise.all([create(), create(), create()])).toSorted((a, b) => (a.runId < b.runId ? -1 : 1));
  const send = (batch: typeof runs): Promise<unknown[]> =>
    method === 'append' ? journal.append(batch.map((run) => commit(run))) : journal[method](batch, 60_000);

  // Stopped at the middle run, two batches that each locked in their own order would hold one end each.
  const letGo = await lockRun(db, runs[1]!);
  const backwards = send(runs.toReversed());
  await untilBlocked(db, 1);
  const free = await db.sql('SELECT id FROM runs WHERE id = ANY($1) FOR UPDATE SKIP LOCKED', [
    runs[0]!.runId,
    runs[2]!.runId,
  ]);
  const forwards = send(runs);
  await untilBlocked(db, 2);
  await letGo();

  expect(free).toEqual([{ id: runs[2]!.runId }]);
  expect(await backwards).not.toContain(null);
  expect(await forwards).toHaveLength(3);
});

test('a run is loaded as its latest snapshot and the entries after it', async () => {
  const lease = await db.leaseRun();
  for (const [afterSeq, snapshot] of ['first', 'second', null, null].entries()) {
    const entry = { events: `e${afterSeq + 1}`, records: `r${afterSeq + 1}`, firstStep: null, lastStep: null };
    await journal.append([commit(lease, { afterSeq, snapshot, entry })]);
  }
  expect(await journal.load(lease)).toEqual({
    snapshot: 'second',
    entries: [
      { events: 'e3', records: 'r3' },
      { events: 'e4', records: 'r4' },
    ],
  });
});

test('a run that has ended keeps no snapshot, is never due, and takes no signal', async () => {
  const lease = await db.leaseRun();
  await journal.append([commit(lease, { snapshot: '{}' })]);
  await journal.append([commit(lease, { afterSeq: 1, status: 'completed', release: END })]);
  expect(await journal.signal(lease, CANCEL)).toBeNull();
  expect(await db.everythingOf(lease)).toMatchObject({
    run: { state: 'ended', status: 'completed', output: '1', due_at: null },
    snapshots: [],
    inbox: [],
  });
});

test('a commit made before the worker heard of a cancel leaves the run cancelling', async () => {
  const lease = await db.leaseRun();
  await journal.signal(lease, CANCEL);
  expect(await journal.append([commit(lease)])).toMatchObject([{ status: 'cancelling', inboxCount: 1 }]);
});
