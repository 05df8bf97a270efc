import { beforeEach, expect, test } from 'vitest';
import { commit, openItem } from '../support/commits.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { messages, notices, answerLinks } = db.store;
const queue = { notice: 'mail', namespace: 'default', topic: 'failures', recipient: 'a@example.com' };
const add = (key) => messages.add({ queue, key, body: key });
const claimAtOnce = async () => (await Promise.all([1, 2, 3, 4].map(() => messages.claim(10, 60_000)))).flat();
const passTime = () => db.sql("UPDATE message_queues SET due_at = now() - interval '1 second'");

beforeEach(() => db.sql('TRUNCATE message_entries, message_queues, work_items'));

async function newItem() {
  const item = openItem();
  await db.journal.append([commit(await db.leaseRun(), { opened: [item] })]);
  return item.id;
}

/** Reads the one subject of the event, and gives a function that queues it as a scheduler would. */
async function prepare(event) {
  const [{ id, stamp }] = await notices.unnoticed(event, 10);
  const entries = [{ subjectId: id, queue, key: stamp, body: '' }];
  return () =>
    notices.queue(event, [id], [], { entries, stamps: new Map([[id, stamp]]), remindMs: new Map([[id, 60_000]]) });
}

test('one of several schedulers gets a queue, and what comes during its wait is gathered', async () => {
  await add('first');
  const [claimed, ...others] = await claimAtOnce();
  expect(others).toEqual([]);
  const done = await messages.entries(claimed, 10);
  await add('second');
  await messages.release(claimed, { done, waitMs: 60_000, failures: 0, streak: 1, streakMs: 120_000 });
  await messages.renew(claimed, 0);
  await add('third');
  await add('third');
  expect(await claimAtOnce()).toEqual([]);
  await passTime();
  expect(await claimAtOnce()).toMatchObject([{ ...queue, streak: 1 }]);
  expect(await messages.entries(queue, 10)).toMatchObject([{ body: 'second' }, { body: 'third' }]);
});

test('the entries of a scheduler that died go to another, whose lease the first cannot end', async () => {
  await add('first');
  const [lost] = await claimAtOnce();
  await passTime();
  expect(await claimAtOnce()).toHaveLength(1);
  await messages.release(lost, { done: [], waitMs: 0, failures: 1, streak: 0, streakMs: 0 });
  expect(await claimAtOnce()).toEqual([]);
  expect(await messages.entries(queue, 10)).toHaveLength(1);
});

test('a streak ends after a quiet time', async () => {
  await add('first');
  const [claimed] = await claimAtOnce();
  const done = await messages.entries(claimed, 10);
  await messages.release(claimed, { done, waitMs: -1000, failures: 0, streak: 5, streakMs: -1000 });
  await add('later');
  expect(await claimAtOnce()).toMatchObject([{ streak: 0 }]);
});

test('a day of missed reminders makes one, whichever schedulers see it', async () => {
  await newItem();
  await (await prepare('work_item.created'))();
  expect(await notices.unnoticed('work_item.reminder', 10)).toEqual([]);
  await db.sql("UPDATE work_items SET remind_at = now() - interval '1 day'");
  const remind = await prepare('work_item.reminder');
  expect((await Promise.all([remind(), remind(), remind()])).filter(Boolean)).toEqual([1]);
  expect(await notices.unnoticed('work_item.reminder', 10)).toEqual([]);
  expect(await messages.entries(queue, 10)).toHaveLength(2);
});

test('an item that changes while its notices are prepared is left for the next round', async () => {
  await newItem();
  const queueStale = await prepare('work_item.created');
  await db.sql("UPDATE work_items SET request = '[]'");
  expect(await queueStale()).toBe(0);
  expect(await (await prepare('work_item.created'))()).toBe(1);
});

test('of several schedulers, one gets a turn under a rate limit', async () => {
  const waits = await Promise.all([1, 2, 3].map(() => messages.takeTurn('slack', 60_000)));
  expect(waits.filter((ms) => ms === 0)).toHaveLength(1);
});

test('an expired link is known as such for a month, and is then forgotten', async () => {
  const link = { namespace: 'default', itemId: await newItem(), version: '1', person: 'ann', address: 'a@example.com' };
  const [recent, old] = [await answerLinks.create(link, -1000), await answerLinks.create(link, -31 * 86_400_000)];
  expect(await answerLinks.expire(10)).toBe(1);
  expect([await answerLinks.find(recent), await answerLinks.find(old)]).toEqual([
    { ...link, isExpired: true },
    undefined,
  ]);
});
