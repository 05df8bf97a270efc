import { expect, test } from 'vitest';
import { batched } from './batched.ts';

test('items that arrive together share a flush, up to its size, and each gets its own result', async () => {
  const flushes: number[][] = [];
  const double = batched(async (items: number[]) => {
    flushes.push(items);
    return items.map((item) => item * 2);
  }, 2);
  expect(await Promise.all([1, 2, 3].map(double))).toEqual([2, 4, 6]);
  expect(flushes).toEqual([[1, 2], [3]]);
});

test('a flush that fails rejects only its own items', async () => {
  const send = batched(async (items: string[]) => (items.includes('bad') ? Promise.reject(new Error('No')) : items), 1);
  const outcomes = await Promise.allSettled(['bad', 'good'].map(send));
  expect(outcomes).toMatchObject([{ status: 'rejected' }, { value: 'good' }]);
  expect(await send('later')).toBe('later');
});
