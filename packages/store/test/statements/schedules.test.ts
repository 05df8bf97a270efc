import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { holdOpen, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { schedules, workflows } = db.store;
const [PAST, FUTURE] = [new Date('2020-01-01'), new Date('2100-01-01')];

function publish(id: string, revision: number, ticks: Record<string, Date>) {
  const facts = { planHash: `plan ${revision}`, summary: '{}', trusted: true, createdBy: 't', revives: revision === 1 };
  const list = Object.entries(ticks).map(([key, nextFireAt]) => ({ key, nextFireAt }));
  return workflows.addRevision({ namespace: 'default', id, revision, ...facts, schedules: list });
}

const dueOf = async (id: string) => (await schedules.due(100)).filter(({ workflowId }) => workflowId === id);
const runsOf = (id: string) => db.sql('SELECT revision FROM runs WHERE workflow_id = $1', id);

function fire(schedule) {
  const run = { ...schedule, runId: randomUUID(), job: null, input: '{}', startedBy: 't' };
  return schedules.move(schedule, { nextFireAt: FUTURE, dueAt: FUTURE, run });
}

test('of two schedulers that have read one tick, one starts its run', async () => {
  await publish('raced', 1, { a: PAST });
  const [tick] = await dueOf('raced');
  const letGo = await holdOpen(db, 'SELECT FROM schedules FOR UPDATE');
  const firing = Promise.all([fire(tick), fire(tick)]);
  await untilBlocked(db, 2);
  await letGo();
  expect((await firing).filter(Boolean)).toHaveLength(1);
  expect([await runsOf('raced'), await dueOf('raced')]).toEqual([[{ revision: 1 }], []]);
});

test('a tick that was read before a new revision fires on the new one, which keeps only its own schedules', async () => {
  await publish('revised', 1, { kept: PAST, dropped: PAST });
  const stale = await dueOf('revised');
  await publish('revised', 2, { kept: FUTURE, added: FUTURE });
  expect(await publish('revised', 2, {})).toBe(false);
  expect(await Promise.all(stale.map(fire))).toEqual([false, false]);
  const due = await dueOf('revised');
  expect(due).toMatchObject([{ key: 'kept', revision: 2, planHash: 'plan 2', nextFireAt: PAST }]);
  await fire(due[0]);
  expect(await runsOf('revised')).toEqual([{ revision: 2 }]);
});

test('a tick that was read before its workflow was deleted does not fire', async () => {
  const key = { namespace: 'default', id: 'deleted' };
  await publish('deleted', 1, { a: PAST });
  expect(await workflows.remove(key, 7, randomUUID(), { name: 'test' })).toBe(false);
  const [tick] = await dueOf('deleted');
  expect(await workflows.remove(key, 1, randomUUID(), { name: 'test' })).toBe(true);
  expect([await fire(tick), await runsOf('deleted')]).toEqual([false, []]);
});

test('of two schedulers that have read one failed run, one queues its notice', async () => {
  const { notices } = db.store;
  const { runId } = await db.createRun();
  await db.sql(`UPDATE runs SET error = '{}', ended_at = now() WHERE id = $1`, runId);
  expect(await notices.unnoticed('run.failed', 10)).toEqual([{ id: runId, namespace: 'default', workflowId: 'test' }]);
  const queue = () => notices.queue('run.failed', [runId], [{ subjectId: runId, notice: 'n', channel: 'c', body: '' }]);
  const letGo = await holdOpen(db, 'LOCK deliveries');
  const queueing = Promise.all([queue(), queue()]);
  await untilBlocked(db, 2);
  await letGo();
  expect((await queueing).filter(Boolean)).toEqual([1]);
  expect(await db.sql('SELECT notice FROM deliveries')).toEqual([{ notice: 'n' }]);
  expect(await notices.unnoticed('run.failed', 10)).toEqual([]);
});
