import { expect, test } from 'vitest';
import { CANCEL, commit, END, note, openItem, PARK } from '../support/commits.ts';
import { lockRun, race, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal } = db;

test('a signal that lands just before a park keeps the run with its worker', async () => {
  const lease = await db.leaseRun();
  const [delivery, [parked]] = await race(
    db,
    lease,
    () => journal.signal(lease, note('a')),
    () => journal.append([commit(lease, { status: 'waiting', release: PARK })]),
  );
  expect(delivery).toMatchObject({ wake: null });
  expect(parked).toMatchObject({ released: false, inboxCount: 1, status: 'running' });
  expect(await db.row(lease)).toMatchObject({ state: 'leased', due_at: expect.any(Date) });
  expect(await journal.readInbox(lease, 0)).toEqual([note('a')]);
});

test('a signal that lands just after a park readies the run', async () => {
  const lease = await db.leaseRun();
  const [[parked], delivery] = await race(
    db,
    lease,
    () => journal.append([commit(lease, { status: 'waiting', release: PARK })]),
    () => journal.signal(lease, note('a')),
  );
  expect(parked).toMatchObject({ released: true });
  expect(delivery).toMatchObject({ wake: { runId: lease.runId, namespace: lease.namespace, generation: 1 } });
  expect(await db.row(lease)).toMatchObject({ state: 'ready', status: 'running', due_at: expect.any(Date) });
  expect(await journal.claim([lease], 1000)).toMatchObject([{ inboxCount: 1, inboxConsumed: 0 }]);
});

test('a signal that lands just after the end is refused', async () => {
  const lease = await db.leaseRun();
  const [, delivery] = await race(
    db,
    lease,
    () => journal.append([commit(lease, { status: 'completed', release: END })]),
    () => journal.signal(lease, CANCEL),
  );
  expect(delivery).toBeNull();
  expect(await db.everythingOf(lease)).toMatchObject({ run: { status: 'completed' }, inbox: [] });
});

test('concurrent signals are numbered per run with no gaps, and a reader with a cursor misses none', async () => {
  const [run, other] = [await db.createRun(), await db.createRun()];
  const letGo = await lockRun(db, run);
  const paths = ['a', 'b', 'c', 'd', 'e'];
  let settled = false;
  const sent = Promise.all(paths.map((path) => journal.signal(run, note(path)))).finally(() => (settled = true));
  await untilBlocked(db, paths.length);
  await journal.signal(other, note('elsewhere'));
  await letGo();

  const read = [];
  for (let last = false; !last; ) {
    last = settled;
    read.push(...(await journal.readInbox(run, read.length)));
  }
  await sent;

  const rows = await db.rowsIn('inbox', run);
  expect(rows.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5]);
  expect(read).toEqual(rows.map(({ event }) => JSON.parse(event)));
  expect(read).toEqual(expect.arrayContaining(paths.map(note)));
  expect(await db.rowsIn('inbox', other)).toMatchObject([{ seq: 1 }]);
});

async function runWithItem() {
  const lease = await db.leaseRun();
  const item = openItem();
  await journal.append([commit(lease, { opened: [item] })]);
  const { id } = item;
  const answerAs = (by: string) => () => journal.signal(lease, note(by), { id, status: 'completed', output: '1', by });
  const moves = {
    ann: answerAs('ann'),
    bob: answerAs('bob'),
    expiry: () => journal.signal(lease, note('expiry'), { id, status: 'expired', output: null, by: null }),
    cancel: () => journal.signal(lease, CANCEL),
    withdrawal: () => journal.append([commit(lease, { afterSeq: 1, closed: [{ id, status: 'cancelled' }] })]),
  };
  return { lease, id, moves };
}

test.each([
  ['ann', 'bob', 'completed', 'ann', 1],
  ['ann', 'expiry', 'completed', 'ann', 1],
  ['expiry', 'ann', 'expired', null, 1],
  ['cancel', 'ann', 'open', null, 1],
  ['cancel', 'expiry', 'open', null, 1],
  ['withdrawal', 'ann', 'cancelled', null, 0],
] as const)(
  'when %s reaches an item just before %s, the second is refused',
  async (first, second, status, by, signals) => {
    const { lease, moves } = await runWithItem();
    const [accepted, refused] = await race<unknown, unknown>(db, lease, moves[first], moves[second]);
    expect(accepted).not.toBeNull();
    expect(refused).toBeNull();
    expect(await db.rowsIn('work_items', lease)).toMatchObject([{ status, completed_by: by }]);
    expect(await db.rowsIn('inbox', lease)).toHaveLength(signals);
    expect(await db.row(lease)).toMatchObject({ inbox_count: signals });
  },
);

test.each(['cancel', 'withdrawal'] as const)('an answer that comes just before a %s stands', async (second) => {
  const { lease, moves } = await runWithItem();
  await race<unknown, unknown>(db, lease, moves.ann, moves[second]);
  expect(await db.rowsIn('work_items', lease)).toMatchObject([{ status: 'completed', completed_by: 'ann' }]);
  expect((await journal.readInbox(lease, 0))[0]).toEqual(note('ann'));
});

test("an answer cannot close another run's item", async () => {
  const { lease, id } = await runWithItem();
  const closing = { id, status: 'completed', output: '1', by: 'ann' } as const;
  expect(await journal.signal(await db.createRun(), note('a'), closing)).toBeNull();
  expect(await db.rowsIn('work_items', lease)).toMatchObject([{ status: 'open' }]);
});
