import { expect, test } from 'vitest';
import { CANCEL, commit, note, openItem } from '../support/commits.ts';
import { race } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal } = db;

async function openApproval() {
  const lease = await db.leaseRun();
  const item = { ...openItem(), kind: 'approval' };
  await journal.append([commit(lease, { opened: [item] })]);
  const answer = (by, status, version) => () =>
    journal.signal(lease, note(by), {
      id: item.id,
      status,
      output: '{}',
      by,
      tally: { seenChanges: 0, answers: by, version },
    });
  const moves = {
    approval: answer('approval', 'open', 1),
    edit: answer('edit', 'open', 2),
    refusal: answer('refusal', 'completed', 1),
    timeout: () => journal.signal(lease, note('timeout'), { id: item.id, status: 'expired', output: null, by: null }),
    cancel: () => journal.signal(lease, CANCEL),
    raise: () => journal.append([commit(lease, { opened: [{ ...item, request: '{"rules":[]}' }] })]),
  };
  const row = async () => (await db.pool.query('SELECT * FROM work_items WHERE id = $1', [item.id])).rows[0];
  return { lease, moves, row };
}

test.each([
  ['approval', 'refusal', { status: 'open', answers: 'approval', completed_at: null, completed_by: null }],
  ['edit', 'approval', { status: 'open', answers: 'edit', version: 2 }],
  ['refusal', 'edit', { status: 'completed', answers: 'refusal', version: 1 }],
  ['timeout', 'approval', { status: 'expired', answers: null }],
  ['cancel', 'approval', { answers: null }],
  ['raise', 'refusal', { status: 'open', answers: null, request: '{"rules":[]}' }],
])('an answer is not recorded against an item that has just changed: %s, then %s', async (first, second, expected) => {
  const { lease, moves, row } = await openApproval();
  const [won, lost] = await race(db, lease, moves[first], moves[second]);
  expect([won, lost, await row()]).toMatchObject([expect.anything(), null, expected]);
});

test.each([
  ['approval', true],
  ['edit', false],
  ['raise', false],
])('after an %s, noticed is %s', async (move, noticed) => {
  const { moves, row } = await openApproval();
  await db.pool.query('UPDATE work_items SET noticed = true');
  await moves[move]();
  expect(await row()).toMatchObject({ noticed });
});
