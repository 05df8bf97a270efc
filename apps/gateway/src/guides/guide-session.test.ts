import { readGuide } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { catchUp, NEW_SESSION, orderProblem, requireRoom, splitOverflow, withCall, withHeld } from './guide-session.ts';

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

test('a long silence starts the order afresh, and keeps the held calls', () => {
  const session = withHeld(after([call('look')], { look: 'completed' }), call('old'));
  const later = catchUp(session, published, new Map([['old', 'waiting']]), 13 * 3_600_000);
  expect([session.started, orderProblem(session, guide, 'pay')]).toEqual([true, null]);
  expect([later.started, later.held]).toEqual([false, [call('old')]]);
  expect(orderProblem(later, guide, 'pay')).toContain('out of order');
});

test('a session stays small behind a call that never ends', () => {
  const others = Array.from({ length: 600 }, (_, index) => call(`${index}`, 'look'));
  const statuses = { pay: 'waiting', ...Object.fromEntries(others.map(({ runId }) => [runId, 'completed'])) };
  expect(after([call('pay'), ...others], statuses).recent).toEqual([]);
});

const full = { ...start, held: Array.from({ length: 200 }, (_, index) => call(`${index}`)) };
const allWaiting = full.held.map(({ runId }) => [runId, 'waiting'] as const);

test('a gated call is refused only while 200 held calls have not ended', () => {
  expect(() => requireRoom(full, new Map(allWaiting))).toThrow('still held');
  expect(() => requireRoom(full, new Map([...allWaiting, ['7', 'completed']]))).not.toThrow();
});

test.each([
  ['one that has ended', [...allWaiting, ['7', 'failed']], 7],
  ['the oldest, if none has ended', allWaiting, 0],
  ['never one whose run does not exist yet', allWaiting.slice(1), 1],
])('the call that overflows from a full session is %s', (_which, statuses, index) => {
  const { kept, overflow } = splitOverflow(withHeld(full, call('more')), new Map(statuses));
  expect([kept.held, overflow]).toEqual([[...full.held.toSpliced(index, 1), call('more')], [full.held[index]]]);
});

test('a call that waits for a person is held when the order starts afresh, or stops waiting for it', () => {
  const others = Array.from({ length: 600 }, (_, index) => call(`${index}`, 'look'));
  const statuses = { pay: 'waiting', ...Object.fromEntries(others.map(({ runId }) => [runId, 'completed'])) };
  expect(after([call('pay')], statuses).held).toEqual([]);
  expect(after([call('pay')], statuses, 13 * 3_600_000).held).toEqual([call('pay')]);
  expect(after([call('pay'), ...others], statuses).held).toEqual([call('pay')]);
});
