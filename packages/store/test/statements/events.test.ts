import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { tellRuns } from '@belay/runtime';
import { expect, test } from 'vitest';
import { holdOpen, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { events, runs, plans } = db.store;
const ROOMY = { storedEvents: 1000, storedEventBytes: 1_000_000 };
const STORE = "SELECT store_event($1, $2, 'paid', 'null', '', $3, false, 1000, 1000)";

/** Each test has a namespace of its own. The pauses keep what follows out of the same millisecond. */
function scene() {
  const namespace = randomUUID();
  const event = (key, data = 1, more = {}) => ({
    id: randomUUID(),
    namespace,
    name: 'paid',
    key,
    data: JSON.stringify(data),
    ...more,
  });
  return {
    namespace,
    event,
    send: async (...given) => {
      const sent = event(...given);
      await events.add(sent, ROOMY);
      await sleep(2);
      return sent;
    },
    start: async (workflowId = 'shop', more = {}) => {
      const run = { runId: randomUUID(), namespace };
      await sleep(2);
      await runs.create({
        ...run,
        workflowId,
        revision: 1,
        planHash: 'p',
        job: null,
        input: '{}',
        startedBy: 'test',
        ...more,
      });
      return run;
    },
    awaits: (workflowId, ...interests) => plans.save(namespace, randomUUID(), '{}', '""', { workflowId, interests }),
    kept: async () => {
      await events.removeUnwanted(namespace, 100);
      const rows = await db.sql('SELECT data FROM events WHERE namespace = $1 ORDER BY number', namespace);
      return rows.map(({ data }) => JSON.parse(data));
    },
  };
}
const look = (run, key, more = {}) =>
  db.journal.lookForEvent(run, { name: 'paid', key, after: 0, isSole: false, ...more });
const end = ({ runId }, status, daysAgo = 0) =>
  db.sql(
    "UPDATE runs SET status = $2, state = 'ended', ended_at = now() - $3 * interval '1 day' WHERE id = $1",
    runId,
    status,
    daysAgo,
  );
const signals = { send: (run, signal) => db.journal.signal(run, signal) };

test('a run finds the events of its namespace and key that were sent since it was accepted, in order', async () => {
  const { send, start } = scene();
  await send('a', 'early');
  const run = await start();
  await scene().send('a', 'foreign');
  for (const [key, data] of [
    ['b', 'other'],
    ['a', 'first\0'],
    ['a', 'second'],
  ])
    await send(key, data);
  const first = await look(run, 'a');
  const second = await look(run, 'a', { after: first.number });
  expect([first.data, second.data, await look(run, 'a', { after: second.number })]).toEqual([
    'first\0',
    'second',
    null,
  ]);
  expect(await look(run, null)).toMatchObject({ key: 'b' });
});

test("a retry, and a retry's child, count from the first attempt", async () => {
  const { send, start } = scene();
  const first = await start();
  await send('a');
  const retry = await start('shop', { retry: { of: first.runId, inheritance: '[]' } });
  const child = await start('child', { lineage: { ancestors: [retry.runId], parentCall: '{}' } });
  expect([await look(retry, 'a'), await look(child, 'a')]).toMatchObject([{ data: 1 }, { data: 1 }]);
  expect(await look(await start(), 'a')).toBeNull();
});

test('a wait that opens while its event is being committed is told, even if the sender then dies', async () => {
  const { namespace, start } = scene();
  const run = await start();
  const id = randomUUID();
  const commit = await holdOpen(db, STORE, id, namespace, '7');
  expect(await look(run, null)).toBeNull();
  await commit();
  await db.sql("UPDATE events SET due_at = now() - interval '1 day' WHERE id = $1", id);
  await tellRuns(events, signals, (await events.claimUntold(1))[0]);
  expect(await db.journal.readInbox(run, 0)).toMatchObject([{ type: 'event_sent', name: 'paid' }]);
  expect(await look(run, null)).toMatchObject({ data: 7 });
});

test('an event that is sent while a wait is being opened is found by the look that follows', async () => {
  const { namespace, start, send } = scene();
  const run = await start();
  const letGo = await holdOpen(db, "INSERT INTO event_waits VALUES ($1, $2, 'paid', '', false)", run.runId, namespace);
  const looking = look(run, null);
  await untilBlocked(db, 1);
  expect(await events.waits(await send('a'), 10)).toEqual([]);
  await letGo();
  expect(await looking).toMatchObject({ data: 1 });
});

test('a later event cannot become visible before an earlier one, or pass the limit with it', async () => {
  const { namespace, start, event, send } = scene();
  await send('x');
  const run = await start();
  const commit = await holdOpen(db, STORE, randomUUID(), namespace, '"first"');
  const later = [2, 3].map(() => events.add(event(null, 'later'), { ...ROOMY, storedEvents: 3 }));
  await untilBlocked(db, 2);
  expect(await look(run, null)).toBeNull();
  await commit();
  expect((await Promise.all(later)).toSorted((a, b) => a.localeCompare(b))).toEqual(['full', 'stored']);
  expect(await look(run, null)).toMatchObject({ data: 'first' });
});

test('closing a wait does not undo a later opening of it', async () => {
  const { start, send } = scene();
  const [again, once] = [await start(), await start()];
  await Promise.all([look(again, 'a'), look(once, 'a')]);
  const sent = await send('a');
  const waits = await events.waits(sent, 10);
  await look(again, 'a', { after: 1 });
  await events.told(sent, waits, false);
  expect(await events.waits(await send('a'), 10)).toMatchObject([again]);
});

test('an event that many runs wait for tells each once, a page at a time', async () => {
  const { namespace, send } = scene();
  await db.sql(
    "INSERT INTO event_waits SELECT gen_random_uuid(), $1, 'paid', '', false FROM generate_series(1, 250)",
    namespace,
  );
  const [sent, told] = [await send('a'), []];
  const page = () => tellRuns(events, { send: ({ runId }) => told.push(runId) }, sent);
  expect([await page(), await page(), await page()]).toEqual([true, true, false]);
  expect([told.length, new Set(told).size]).toEqual([250, 250]);
});

test("a webhook's event is stored once, even after it has been removed", async () => {
  const { event, kept } = scene();
  const sent = event('a', 1, { isDelivery: true });
  expect(await events.add(sent, ROOMY)).toBe('stored');
  expect(await kept()).toEqual([]);
  expect(await events.add(sent, ROOMY)).toBe('repeat');
});

test('events are kept only for runs that could take them, and their room is given back', async () => {
  const { namespace, start, send, awaits, kept } = scene();
  await Promise.all([
    awaits('shop', 'event:paid'),
    awaits('parent', 'workflow:shop'),
    awaits('other', 'event:shipped'),
  ]);
  await start('other');
  await send('a', 'before');
  const parent = await start('parent');
  await send('a', 'for the child');
  const run = await start();
  await send('a', 'own key');
  await send('b', 'other key');
  expect(await kept()).toEqual(['for the child', 'own key', 'other key']);
  await end(parent, 'completed');
  expect(await kept()).toEqual(['own key', 'other key']);
  await look(run, 'a', { isSole: true });
  await end(run, 'failed', 100);
  expect(await kept()).toEqual(['own key']);

  const retry = await start('shop', { retry: { of: run.runId, inheritance: '[]' } });
  await db.sql('UPDATE runs SET retried = true WHERE id = $1', run.runId);
  await end(retry, 'failed', 6);
  expect(await kept()).toEqual(['own key']);
  await end(retry, 'failed', 8);
  expect(await kept()).toEqual([]);
  expect(await db.sql('SELECT stored, stored_bytes::int FROM event_counters WHERE namespace = $1', namespace)).toEqual([
    { stored: 0, stored_bytes: 0 },
  ]);
});

test("a full store gives up the events of old failures, and never a live run's", async () => {
  const { namespace, start, send, awaits, kept } = scene();
  await awaits('shop', 'event:paid');
  const [failed, live] = [await start(), await start()];
  await Promise.all([look(failed, 'a', { isSole: true }), look(live, 'b', { isSole: true })]);
  await Promise.all([send('a', 'failed'), send('b', 'live'), end(failed, 'failed', 8)]);
  expect(await kept()).toHaveLength(2);
  await events.removeUnwanted(namespace, 100, true);
  expect(await kept()).toEqual(['live']);
});

test('a full store names the run that fills it, and cancelling that run makes room', async () => {
  const { namespace, start, send, awaits, kept } = scene();
  await awaits('shop', 'event:paid');
  const [narrow, wide] = [await start(), await start()];
  await look(narrow, 'a', { isSole: true });
  for (const key of ['a', 'b', 'c']) await send(key, key);
  expect(await events.keeper(namespace)).toBe(wide.runId);
  await end(wide, 'failed');
  expect(await events.removeUnwanted(namespace, 100, true)).toBe(0);
  await db.sql('UPDATE runs SET retried = true WHERE id = $1', wide.runId);
  await end(await start('shop', { retry: { of: wide.runId, inheritance: '[]' } }), 'cancelled');
  expect(await kept()).toHaveLength(3);
  await events.removeUnwanted(namespace, 100, true);
  expect([await kept(), await events.keeper(namespace)]).toEqual([['a'], narrow.runId]);
});

test('a queued run keeps the events that are sent meanwhile, and no signal but a cancel wakes it', async () => {
  const { start, send, awaits, kept } = scene();
  await awaits('shop', 'event:paid');
  const keys = { labels: null, idempotencyKey: null, queue: JSON.stringify({ id: randomUUID(), limit: 1 }) };
  const [holder, queued] = [await start('shop', { keys }), await start('shop', { keys })];
  await look(holder, 'a', { isSole: true });
  await send('b', 'for later');
  expect(await signals.send(queued, { type: 'event_sent', name: 'paid', key: 'b', at: 0 })).toMatchObject({
    wake: null,
  });
  expect([await kept(), await db.sql('SELECT state FROM runs WHERE id = $1', queued.runId)]).toEqual([
    ['for later'],
    [{ state: 'held' }],
  ]);
});
