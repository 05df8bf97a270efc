import { setImmediate as nextTurn } from 'node:timers/promises';
import { array, assert, asyncProperty, constantFrom, nat, record } from 'fast-check';
import { expect, test } from 'vitest';
import { FairLimit } from './fair-limit.ts';

function fill(limit, owners) {
  const shares = [];
  for (let share = limit.tryTake(owners); share; share = limit.tryTake(owners)) shares.push(share);
  return shares;
}

test.each([
  [1000, [900, 90, 9, 1]],
  [10, [9, 1, 0, 0]],
  [2, [1, 1, 0, 0]],
  [1, [1, 0, 0, 0]],
])('of %i, owners that each take all that they may get %j', (most, expected) => {
  const limit = new FairLimit(most);
  expect(['a', 'b', 'c', 'd'].map((owner) => fill(limit, [owner]).length)).toEqual(expected);
});

test('many narrow owners cannot together take more than their wider owner may', () => {
  const limit = new FairLimit(100);
  const taken = Array.from({ length: 200 }, (_, run) => limit.tryTake(['a', `${run}`])).filter(Boolean);
  expect(taken).toHaveLength(90);
  expect(limit.hasRoom(['b', '0'])).toBe(true);
});

test('waiting owners take turns, and each is served in its own order', async () => {
  const limit = new FairLimit(1);
  const first = limit.tryTake(['x']);
  const order = [];
  const done = ['a1', 'a2', 'a3', 'b1', 'b2'].map(async (name) => {
    const share = await limit.take([name[0]]);
    order.push(name);
    share.release();
  });
  expect([limit.waiting, limit.waitingOwners]).toEqual([5, ['a', 'b']]);
  first.release();
  await Promise.all(done);
  expect(order).toEqual(['a1', 'b1', 'a2', 'b2', 'a3']);
});

test('an amount above the limit is granted to an owner that holds nothing, and others wait until it shrinks', async () => {
  const limit = new FairLimit(10);
  const large = await limit.take(['a'], { amount: 50 });
  const small = limit.take(['b']);
  expect([limit.isPassed, limit.waiting]).toEqual([true, 1]);
  large.resize(5);
  await small;
  expect([limit.isPassed, limit.held]).toEqual([false, 6]);
});

test('a waiter that gives up lets the one behind it through', async () => {
  const limit = new FairLimit(10);
  limit.tryTake(['a']);
  const giveUp = new AbortController();
  const [large, small] = [limit.take(['a'], { amount: 50, signal: giveUp.signal }), limit.take(['a'])];
  giveUp.abort();
  expect([await large, Boolean(await small), limit.held, limit.waiting]).toEqual([undefined, true, 2, 0]);
});

test('whatever is taken, released or given up, the limit holds, and everyone is served in the end', async () => {
  const move = record({
    act: constantFrom('take', 'take', 'release', 'abort'),
    wide: nat(2),
    narrow: nat(3),
    pick: nat(),
  });
  const property = asyncProperty(nat(6), array(move, { maxLength: 60, size: 'max' }), async (extra, moves) => {
    const limit = new FairLimit(1 + extra);
    const [shares, aborts] = [[], []];
    for (const { act, wide, narrow, pick } of moves) {
      if (act === 'release') shares.splice(pick % (shares.length || 1), 1)[0]?.release();
      else if (act === 'abort') aborts[pick % (aborts.length || 1)]?.abort();
      else {
        const { signal } = aborts[aborts.push(new AbortController()) - 1];
        void limit.take([`${wide}`, `${narrow}`], { signal }).then((share) => share && shares.push(share));
      }
      await nextTurn();
      expect([limit.held, limit.isPassed]).toEqual([shares.length, false]);
    }
    for (; shares.length > 0; await nextTurn()) shares.pop().release();
    expect([limit.held, limit.waiting, limit.waitingOwners]).toEqual([0, 0, []]);
  });
  await assert(property, { seed: 1, numRuns: 60 });
});
