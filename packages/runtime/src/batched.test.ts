import { BelayError } from '@belay/workflow-model';
import { expect, onTestFinished, test, vi } from 'vitest';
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

test('an item that fails its batch fails alone', async () => {
  const send = batched(async (items: string[]) => (items.includes('bad') ? Promise.reject(new Error('No')) : items));
  const outcomes = await Promise.allSettled(['good', 'bad', 'fine'].map(send));
  expect(outcomes).toMatchObject([{ value: 'good' }, { status: 'rejected' }, { value: 'fine' }]);
  expect(await send('later')).toBe('later');
});

test('an outage fails the whole batch, and nothing is sent again', async () => {
  const flush = vi.fn(() => Promise.reject(new BelayError('database_unavailable', 'Away.')));
  const outcomes = await Promise.allSettled(['a', 'b'].map(batched(flush)));
  expect(outcomes).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);
  expect(flush).toHaveBeenCalledOnce();
});

test('later items pass one flush that hangs, but never two', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const flushes = [];
  const send = batched((items) => new Promise((resolve) => flushes.push({ items, end: () => resolve(items) })));
  const sendAndWait = async (item, ms) => {
    void send(item);
    await vi.advanceTimersByTimeAsync(ms);
    return flushes.flatMap(({ items }) => items);
  };
  await sendAndWait('a', 10);
  expect(await sendAndWait('b', 500)).toEqual(['a']);
  expect(await sendAndWait('c', 600)).toEqual(['a', 'b', 'c']);
  expect(await sendAndWait('d', 5000)).toEqual(['a', 'b', 'c']);
  flushes[1].end();
  expect(await sendAndWait('e', 10)).toContain('d');
});
