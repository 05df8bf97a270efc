import { expect, test } from 'vitest';
import { CANCEL, commit, END, note, openItem } from '../support/commits.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal } = db;

test.each([
  ['possible', 'failed'],
  [undefined, null],
])('a run that is given up with something to undo says that it was not undone', async (before, after) => {
  const lease = await db.leaseRun();
  await journal.append([commit(lease, { compensation: before })]);
  await journal.append([commit(lease, { afterSeq: 1, status: 'failed', compensation: 'abandoned', release: END })]);
  expect((await db.everythingOf(lease)).run.compensation).toBe(after);
});

test('a cancelled run that is being undone can wait, and takes answers after a second cancel', async () => {
  const lease = await db.leaseRun();
  const item = openItem();
  await journal.signal(lease, CANCEL);
  const waits = commit(lease, { status: 'waiting', compensation: 'undoing', inboxConsumed: 1, opened: [item] });
  expect(await journal.append([waits])).toMatchObject([{ status: 'waiting' }]);
  await journal.signal(lease, CANCEL);
  const closing = { id: item.id, status: 'completed', output: '{}', by: 'ada' } as const;
  expect(await journal.signal(lease, note('a'), closing)).not.toBeNull();
});
