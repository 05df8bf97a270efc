import { expect, test } from 'vitest';
import { input, result, variable } from '../../test/expressions.ts';
import { ERROR } from '../../test/outcomes.ts';
import { call, end, fail, flow, into, set } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

test('a flow runs its nodes in turn, and its result is that of the last', () => {
  const run = start(flow('', [into('first', call('a')), call('b', { got: variable('first') })]));
  expect(run.inFlight).toEqual(['a']);
  run.finish('a', 1);
  run.finish('b', 2);
  expect(run.sent[1]?.arguments).toEqual({ got: 1 });
  expect([run.status, run.output]).toEqual(['completed', 2]);
});

test('an empty flow completes with null', () => {
  expect(start(flow('', [])).state.ending).toEqual({ status: 'completed', output: null, error: null });
});

test.each([
  [{ left: true, right: true }, ['left']],
  [{ left: false, right: 0 }, ['right']],
  [{ left: null }, []],
])('the first guard that holds is taken, so %j leads to %j', (value, expected) => {
  const next = [
    { when: result('left'), to: 1 },
    { when: result('right'), to: 2 },
  ];
  const run = start(flow('', [{ block: call('ask'), next }, call('left'), call('right')]));
  run.finish('ask', value);
  expect(run.inFlight).toEqual(expected);
  expect(run.status).toBe(expected.length > 0 ? 'running' : 'completed');
});

test('each visit over a back-edge has a path of its own', () => {
  const review = { block: flow('review', [call('read')]), next: [{ when: result('again'), to: 0 }, { to: 1 }] };
  const run = start(flow('', [review, call('publish')]));
  run.finish('review/read', { again: true });
  run.finish('review#2/read', { again: true });
  run.finish('review#3/read', { again: false });
  expect(run.sent.map(({ path }) => path)).toEqual(['review/read', 'review#2/read', 'review#3/read', 'publish']);
});

test('a guard that cannot be evaluated fails the flow', () => {
  const run = start(flow('', [{ block: set('a', {}), next: [{ when: input('absent'), to: null }] }]));
  expect(run.error?.code).toBe('missing_field');
});

test('the first handler that matches takes a failure, and receives it', () => {
  const onError = [{ code: 'other', to: null }, { code: 'tool_error', variable: 'why', to: 1 }, { to: null }];
  const run = start(flow('', [{ block: flow('inner', [call('a')]), onError }, end('report', variable('why'))]));
  run.endCall('inner/a', ERROR);
  expect(run.output).toEqual({ step: 'a', message: ERROR.message, class: 'tool_error' });
});

test('a handler without a code takes any failure, and may end the flow', () => {
  const run = start(flow('', [{ block: fail('a', 'odd'), onError: [{ to: null }] }, call('b')]));
  expect([run.status, run.output, run.sent]).toEqual(['completed', null, []]);
});

test('a failure that no handler matches fails the flow', () => {
  const run = start(flow('', [{ block: call('a'), onError: [{ code: 'other', to: 1 }] }, call('b')]));
  run.endCall('a', ERROR);
  expect(run.error).toEqual({ code: 'tool_error', message: ERROR.message, step: 'a' });
  expect(run.startedPaths).toEqual(['a']);
});

test('a handler is told when the call may have had its effect', () => {
  const risky = { block: call('a', {}, { onUnknown: 'fail' }), onError: [{ variable: 'why', to: 1 }] };
  const run = start(flow('', [risky, end('report', variable('why'))]));
  run.loseWorker();
  expect(run.output).toMatchObject({ class: 'unknown_outcome', outcome: 'unknown' });
});

test.each([
  [{ except: 'unknown_outcome', to: 1 }, 'failed'],
  [{ to: 1 }, 'running'],
])("after a child's own budget is spent, the handler %j leaves the run %s", (handler, status) => {
  const run = start(flow('', [{ block: call('child'), next: [], onError: [handler] }, call('after')]));
  run.endCall('child', { kind: 'refused', code: 'budget_exceeded', message: 'Spent.' });
  expect(run.status).toBe(status);
});
