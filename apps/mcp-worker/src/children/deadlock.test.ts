import { expect, test } from 'vitest';
import { isDeadlock } from './deadlock.ts';

/** `a>b` waits for b to end. `a>b/2` is queued behind b, under a limit of 2. `a's` is a's hold on a thread. */
const waits = (text) =>
  text.split(' ').map((wait) => {
    const [waiter, awaited, limit] = wait.split(/[>/]/);
    return { waiter, awaited, limit: limit ? Number(limit) : null, holdOf: /(.*)'s$/.exec(waiter)?.[1] ?? null };
  });

test.each([
  ['child>parent/1', true],
  ['child>other/1', false],
  ['child>parent/2 child>other/2', false],
  ['child>parent/2 child>other/2 other>second second>parent/2 second>other/2', true],
  ['child>other/1 other>second second>parent/1', true],
  ['child>other other>child', false],
  ["child>other/1 other>other's other's>parent's parent's>child", true],
  ["child>other/1 other>other's other's>parent's", false],
])('with the waits %s, a deadlock is %s', (text, expected) => {
  expect(isDeadlock('parent', 'child', waits(text))).toBe(expected);
});
