import { expect, test } from 'vitest';
import { parseDuration } from './duration.ts';

test.each([
  [0, 0],
  [1.5, 1500],
  ['30', 30_000],
  ['250ms', 250],
  [' 5 Seconds ', 5000],
  ['1h 30m', 5_400_000],
  ['.5d', 43_200_000],
])('%j is %d milliseconds', (written, ms) => {
  expect(parseDuration(written)).toBe(ms);
});

test.each([-1, Number.NaN, 1e30, '', 'soon', '-5s', '1h 30', '1,5s', '5 months', null, true])(
  '%j is no duration',
  (written) => {
    expect(parseDuration(written)).toBeUndefined();
  },
);
