import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HeldHints } from './held-hints.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const committed = (runId, status = 'running') => ({ type: 'committed', runId, status });
const token = (runId) => ({ type: 'token', runId, id: 'a', path: 'a', attempt: 1, text: 'Hello' });

function sentFor(...batches) {
  const sent = [];
  const hints = new HeldHints((events) => sent.push(events));
  for (const batch of batches) hints.add(batch);
  const atOnce = sent.splice(0);
  vi.runAllTimers();
  return { atOnce, later: sent };
}

test('runs that move on are told of later, once each', () => {
  expect(sentFor([committed('a'), committed('b')], [committed('a')])).toEqual({
    atOnce: [],
    later: [[committed('a'), committed('b')]],
  });
});

test.each(['completed', 'waiting'])('a run that is %s is told of at once, and not again', (status) => {
  expect(sentFor([committed('a')], [committed('a', status)])).toEqual({
    atOnce: [[committed('a', status)]],
    later: [],
  });
});

test("a step's text does not overtake the commit that started the step", () => {
  expect(sentFor([committed('a'), committed('b')], [token('a')])).toEqual({
    atOnce: [[committed('a'), token('a')]],
    later: [[committed('b')]],
  });
});
