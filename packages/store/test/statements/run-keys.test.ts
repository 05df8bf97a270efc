import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { CANCEL, commit, END, note } from '../support/commits.ts';
import { holdOpen, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { runs, retention } = db.store;
const { waits } = db.journal;

const newRun = (keys, more = {}) => ({
  runId: randomUUID(),
  namespace: 'default',
  workflowId: 'w',
  revision: 1,
  planHash: 'h',
  job: null,
  input: '{}',
  startedBy: 'test',
  keys: { labels: null, idempotencyKey: null, queue: null, ...keys },
  ...more,
});
const inQueue = (id, limit = 1) => newRun({ queue: JSON.stringify({ id, key: id, limit }) });
const statesOf = (list) => Promise.all(list.map(async (run) => (await db.row(run)).state));
const lockQueue = (id) => holdOpen(db, 'SELECT lock_queue($1)', id);
async function created(...list) {
  for (const run of list) await runs.create(run);
  return list;
}
async function end(run) {
  const [lease] = await db.journal.claim([run], 60_000);
  await db.journal.append([commit(lease, { status: 'completed', release: END })]);
}

test('launches that all find a key free give one run', async () => {
  const racing = Array.from({ length: 3 }, () => newRun({ idempotencyKey: 'raced', labels: '{"a":"raced"}' }));
  const letGo = await holdOpen(db, 'LOCK runs IN SHARE MODE');
  const results = Promise.all(racing.map((run) => runs.create(run)));
  await untilBlocked(db, 3);
  await letGo();
  const holders = await results;
  const winner = racing[holders.indexOf(null)];
  expect(holders.filter(Boolean)).toEqual([winner.runId, winner.runId]);
  expect(await db.sql("SELECT run_id FROM run_labels WHERE value = 'raced'")).toEqual([{ run_id: winner.runId }]);
  expect(await runs.create(winner)).toBeNull();
});

test('a retry takes the key over, and retention frees it with the last attempt', async () => {
  const keys = { idempotencyKey: 'kept', labels: '{"a":"kept"}' };
  const [first] = await created(newRun(keys));
  await end(first);
  const retry = newRun(keys, { retry: { of: first.runId, inheritance: '[]' } });
  expect([await runs.startRetry(retry), await runs.create(newRun(keys))]).toEqual([null, retry.runId]);
  await end(retry);
  await db.sql('UPDATE runs SET noticed = true');
  await retention.expireRuns(-1000, 100);
  expect(await db.sql("SELECT FROM run_labels WHERE value = 'kept'")).toEqual([]);
  expect(await runs.create(newRun(keys))).toBeNull();
});

test('a retry of another run does not take a key', async () => {
  const [holder, other] = await created(newRun({ idempotencyKey: 'taken' }), newRun({}));
  const retry = newRun({ idempotencyKey: 'taken' }, { retry: { of: other.runId, inheritance: '[]' } });
  expect([await runs.startRetry(retry), (await db.row(other)).retried]).toEqual([holder.runId, false]);
});

test('launches that race for places get no more than the limit', async () => {
  const racing = Array.from({ length: 3 }, () => inQueue('race', 2));
  const letGo = await lockQueue('race');
  const creating = Promise.all(racing.map((run) => runs.create(run)));
  await untilBlocked(db, 3);
  await letGo();
  await creating;
  expect((await statesOf(racing)).toSorted((a, b) => a.localeCompare(b))).toEqual(['held', 'ready', 'ready']);
});

test.each(['leaves', 'launches'])(
  'a place goes to the oldest run, if the race is won by whoever %s',
  async (winner) => {
    const [holder, oldest] = await created(inQueue(winner), inQueue(winner));
    const newest = inQueue(winner);
    await end(holder);
    const acts = [() => waits.leaveQueue(holder), () => runs.create(newest)];
    const letGo = await lockQueue(winner);
    const racing = [];
    for (const act of winner === 'leaves' ? acts : acts.toReversed()) await untilBlocked(db, racing.push(act()));
    await letGo();
    expect((await Promise.all(racing)).find(Boolean)).toMatchObject([{ runId: oldest.runId }]);
    await waits.leaveQueue(holder);
    expect(await statesOf([oldest, newest])).toEqual(['ready', 'held']);
  },
);

test('a queued run is not claimed, swept or woken, except to be cancelled', async () => {
  const [holder, queued, last] = await created(inQueue('idle'), inQueue('idle'), inQueue('idle'));
  expect(await db.journal.claim([queued], 1000)).toEqual([null]);
  expect((await db.journal.signal(queued, note('a'))).wake).toBeNull();
  expect(await db.row(queued)).toMatchObject({ state: 'held', status: 'queued', due_at: null });
  expect((await db.journal.signal(queued, CANCEL)).wake).toMatchObject({ runId: queued.runId });
  await end(queued);
  await waits.leaveQueue(queued);
  await waits.leaveQueue(holder);
  expect(await runs.get(last)).toMatchObject({ state: 'held', heldBy: [holder.runId] });
});

test('a run whose wake is lost after it got its place is swept', async () => {
  const [holder, next] = await created(inQueue('lost'), inQueue('lost'));
  await end(holder);
  await waits.leaveQueue(holder);
  const swept = await db.journal.sweep({ states: ['ready'], overdueMs: -5000, limit: 10, rootId: next.runId });
  expect(swept).toMatchObject([{ runId: next.runId }]);
});

test('runs are listed by all of their labels, a page at a time, in their namespace only', async () => {
  const labelled = (labels, more?) => newRun({ labels: JSON.stringify(labels) }, more);
  const [a, b] = await created(
    labelled({ tier: 'gold', n: '1' }),
    labelled({ tier: 'gold', n: '2' }),
    labelled({ metal: 'gold' }),
    labelled({ tier: 'gold' }, { namespace: 'other' }),
  );
  const list = (labels, more = {}) => runs.list('default', { labels: Object.entries(labels), limit: 1, ...more });
  const first = await list({ tier: 'gold' });
  const second = await list({ tier: 'gold' }, { after: first.next });
  expect(new Set([first.items[0].id, second.items[0].id, second.next])).toEqual(new Set([a.runId, b.runId, null]));
  expect((await list({ tier: 'gold', n: '1' })).items).toMatchObject([{ id: a.runId }]);
  for (const more of [{ statuses: ['failed'] }, { workflowId: 'another' }])
    expect((await list({ tier: 'gold' }, more)).items).toEqual([]);
});
