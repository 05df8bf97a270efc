import { expect, test } from 'vitest';
import { postCall } from '../support/pool-calls.ts';
import { holdOpen, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { pools } = db.store;
const run = await db.createRun();

const claim = async (call, limits = {}) =>
  (await pools.claim(call, { server: {}, tool: {}, annotatedSafe: false, leaseMs: 60_000, ...limits })) !== null;
const post = (server, count, more?) =>
  Promise.all(Array.from({ length: count }, (_, n) => postCall(db, run, server, `${server}.${more?.tool}.${n}`, more)));

/** Every claim has counted the others before any of them writes. */
async function claimAtOnce(calls, limits?) {
  const letGo = await holdOpen(db, 'SELECT FROM pool_calls WHERE server = $1 FOR UPDATE', calls[0].server);
  const claims = calls.map((call) => claim(call, limits));
  await untilBlocked(db, calls.length);
  await letGo();
  return (await Promise.all(claims)).filter(Boolean).length;
}

test('a call is claimed once, however often it is posted or its job arrives', async () => {
  const [call] = await post('once', 1);
  expect(await claimAtOnce([call, call, call])).toBe(1);
  await post('once', 1);
  expect([await pools.waiting('once', null), await claim(call)]).toEqual([[], false]);
  await pools.finish(call);
  await post('once', 1);
  expect([await pools.waiting('once', null), await claim(call)]).toEqual([[], false]);
});

test.each([
  ['server', 'maxConcurrent', 1],
  ['tool', 'maxConcurrent', 1],
  ['server', 'rate', { calls: 1, perMs: 60_000 }],
  ['tool', 'rate', { calls: 1, perMs: 60_000 }],
])("claims that race cannot pass a %s's %s", async (of, limit, value) => {
  expect(await claimAtOnce(await post(`${of}-${limit}`, 3), { [of]: { [limit]: value } })).toBe(1);
});

test("a server's rate counts all its tools, and lets a call go as each earlier one leaves the window", async () => {
  const limits = { server: { rate: { calls: 2, perMs: 60_000 } } };
  const [[first, third], [second, fourth]] = [await post('rated', 2), await post('rated', 2, { tool: 'read' })];
  expect([await claim(first, limits), await claim(second, limits)]).toEqual([true, true]);
  await pools.finish(first);
  expect(await claim(third, limits)).toBe(false);
  await db.sql("UPDATE pool_calls SET claimed_at = now() - interval '61 seconds' WHERE ticket = $1", first.ticket);
  expect([await claim(third, limits), await claim(fourth, limits)]).toEqual([true, false]);
});

test("a huge run's later calls queue behind another run's first", async () => {
  await postCall(db, run, 'shared', 'huge', { queueDelayMs: 500_000 });
  await postCall(db, await db.createRun(), 'shared', 'small', { queueDelayMs: 1000 });
  expect(await pools.waiting('shared', null)).toMatchObject([{ ticket: 'small' }]);
});

test.each(['server', 'tool'])("a namespace leaves a tenth of a shared %s's maxConcurrent to the others", async (of) => {
  const [server, limits] = [`shared-${of}`, { [of]: { maxConcurrent: 10 }, isShared: true }];
  const elsewhere = await db.createRun({ namespace: 'other' });
  const others = [await postCall(db, elsewhere, server, 'one'), await postCall(db, elsewhere, server, 'two')];
  const claimed = [];
  for (const call of [...(await post(server, 10)), ...others]) claimed.push(await claim(call, limits));
  expect(claimed).toEqual([...Array.from({ length: 9 }, () => true), false, true, false]);
});
