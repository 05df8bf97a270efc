import { expect, test } from 'vitest';
import { CANCEL, commit, note, openItem } from '../support/commits.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal, runs, items, plans } = db.store;

async function runWithEverything() {
  const lease = await db.leaseRun();
  const item = openItem();
  await journal.append([commit(lease, { snapshot: '{}', opened: [item] })]);
  await journal.append([commit(lease, { afterSeq: 1 })]);
  await journal.signal(lease, note('a'));
  return { lease, item, foreign: { ...lease, namespace: 'other' } };
}

test('another namespace reads nothing of a run, even with its ids', async () => {
  const { foreign, item } = await runWithEverything();
  await plans.save('default', 'hash', '{}', '""');
  expect(await journal.load(foreign)).toEqual({ snapshot: null, entries: [] });
  expect(await journal.readInbox(foreign, 0)).toEqual([]);
  expect(await runs.get(foreign)).toBeNull();
  expect(await runs.readLatest(foreign)).toBeNull();
  expect(await runs.status(foreign)).toBeNull();
  expect((await runs.history(foreign, 0)).entries).toEqual([]);
  expect(await items.read('other', item.id)).toBeNull();
  expect(await items.list('other', { runId: foreign.runId, limit: 10 })).toEqual({ items: [], next: null });
  expect(await plans.read('other', 'hash')).toBeNull();
});

test('another namespace changes nothing of a run, even with its ids', async () => {
  const { lease, foreign, item } = await runWithEverything();
  const before = await db.everythingOf(lease);
  expect(await journal.append([commit(foreign, { afterSeq: 2 })])).toEqual([null]);
  expect(await journal.renew([foreign], 1)).toEqual([null]);
  expect(await journal.signal(foreign, CANCEL)).toBeNull();
  expect(
    await journal.signal(foreign, note('b'), { id: item.id, status: 'expired', output: null, by: null }),
  ).toBeNull();
  expect(await journal.claim([{ ...(await db.createRun()), namespace: 'other' }], 1000)).toEqual([null]);
  expect(await db.everythingOf(lease)).toEqual(before);
});
