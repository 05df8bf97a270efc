import { expect, test } from 'vitest';
import { testTotals } from './test-totals.mjs';

const file = (status: string, ...tests: string[]) => ({
  status,
  assertionResults: tests.map((result) => ({ status: result })),
});

test('the totals count each test, and a file that could not load as one failure', () => {
  const testResults = [
    file('passed', 'passed', 'passed'),
    file('failed', 'passed', 'failed', 'failed'),
    file('failed'),
  ];
  expect(testTotals({ testResults })).toBe('3 passed, 3 failed');
});
