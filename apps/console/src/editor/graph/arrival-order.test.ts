import { expect, test } from 'vitest';
import { arrivalOrder } from './arrival-order.ts';

test('a server that starts late stays below the tools that were there before it', () => {
  const sort = arrivalOrder();
  const namesWith = (slow) =>
    sort([
      { name: 'slow', entries: slow },
      { name: 'files', entries: ['read'] },
    ]).map(({ name }) => name);
  expect(namesWith([])).toEqual(['files', 'slow']);
  expect(namesWith(['refund'])).toEqual(['files', 'slow']);
});
