import { readGuide } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { catchUp, NEW_SESSION, orderProblem, withCall } from './guide-session.ts';

const steps = ['look', 'pay'].map((tool) => ({ name: tool, tool }));
const { guide } = readGuide(JSON.stringify({ name: 'Paying', jobs: { pay: { steps } } }));
const published = { guide, revision: 1 };
const start = { ...NEW_SESSION, revision: 1 };
const call = (runId, tool = runId) => ({ runId, tool, digest: runId, warning: null, at: 0 });
const after = (calls, statuses, now = 0) =>
  catchUp(
    calls.reduce((session, next) => withCall(session, next), start),
    published,
    new Map(Object.entries(statuses)),
    now,
  );

test('a job can be done again while its earlier round waits for an approval', () => {
  const calls = [call('look'), call('pay'), call('again', 'look')];
  for (const pay of ['waiting', 'completed', 'failed'])
    expect(orderProblem(after(calls, { look: 'completed', pay, again: 'completed' }), guide, 'pay')).toBeNull();
});

test('a call whose gateway died before creating its run gives its step up after a while', () => {
  const problemAt = (now) => orderProblem(after([call('look'), call('pay')], { look: 'completed' }, now), guide, 'pay');
  expect([problemAt(1000), problemAt(61_000)]).toEqual([expect.stringContaining('has not ended'), null]);
});

test('a long silence starts the order afresh', () => {
  const session = after([call('look')], { look: 'completed' });
  const later = catchUp(session, published, new Map(), 13 * 3_600_000);
  expect([session.started, orderProblem(session, guide, 'pay')]).toEqual([true, null]);
  expect(later.started).toBe(false);
  expect(orderProblem(later, guide, 'pay')).toContain('out of order');
});

test('a session stays small behind a call that never ends', () => {
  const others = Array.from({ length: 600 }, (_, index) => call(`${index}`, 'look'));
  const statuses = { pay: 'waiting', ...Object.fromEntries(others.map(({ runId }) => [runId, 'completed'])) };
  expect(after([call('pay'), ...others], statuses).recent).toEqual([]);
});
