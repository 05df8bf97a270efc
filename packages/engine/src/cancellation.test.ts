import { expect, test } from 'vitest';
import { ERROR, INTERRUPTED, NOT_SENT, TIMED_OUT } from '../test/outcomes.ts';
import { call, flow, graph, plan, wait } from '../test/plans.ts';
import { LIMITS, start, World } from '../test/world.ts';

const MAY_HAVE_RUN = { status: 'cancelled', error: { code: 'cancelled', outcome: 'unknown' } };

function cancelledInFlight() {
  const run = start(flow('', [call('a', {}, { repeatable: true, retries: 3 }), call('never')]));
  run.cancel();
  return run;
}

test('a run that is cancelled while queued never starts', () => {
  const run = new World(plan(call('a')));
  run.cancel();
  run.post({ type: 'started', limits: LIMITS });
  expect([run.status, run.commands]).toEqual(['cancelled', []]);
});

test('with no call in flight the run ends at once, leaving no item, timer or intent', () => {
  const run = start(graph('', [wait('ask', { item: 'input', after: 60 }), call('a')]), { manual: ['prepare_call'] });
  run.cancel();
  run.post({ type: 'call_prepared', path: 'a', ticket: 'late', policy: {} });
  expect([run.status, run.timers.size, run.aborted, run.sent]).toEqual(['cancelled', 0, ['a'], []]);
  expect(run.recorded('item_closed')).toMatchObject([{ status: 'cancelled' }]);
  expect(run.endOf('a')).toMatchObject({ status: 'cancelled', error: null });
});

test.each([
  [{ kind: 'result', value: 1 } as const, { status: 'completed', output: 1 }],
  [ERROR, { status: 'cancelled', error: null }],
  [NOT_SENT, { status: 'cancelled', error: null }],
  [INTERRUPTED, MAY_HAVE_RUN],
  [TIMED_OUT, MAY_HAVE_RUN],
])('the run waits for an aborted call, whose step tells what is known after $kind', (outcome, expected) => {
  const run = cancelledInFlight();
  expect([run.status, run.aborted]).toEqual(['cancelling', ['a']]);
  run.endCall('a', outcome);
  expect([run.status, run.sent.length]).toEqual(['cancelled', 1]);
  expect(run.endOf('a')).toMatchObject(expected);
});

test('a call that ignores the abort is given up at the deadline, which a second cancel does not move', () => {
  const run = cancelledInFlight();
  run.pass(LIMITS.cancelGraceMs - 1);
  run.cancel();
  expect(run.status).toBe('cancelling');
  run.pass(1);
  expect(run.status).toBe('cancelled');
  expect(run.endOf('a')).toMatchObject(MAY_HAVE_RUN);
});

test('an aborted call is not repeated when its worker dies', () => {
  const run = cancelledInFlight();
  run.loseWorker();
  expect([run.status, run.sent.length]).toEqual(['cancelled', 1]);
  expect(run.endOf('a')).toMatchObject(MAY_HAVE_RUN);
});

test('a call that is cancelled while its outcome is undecided says that it may have had its effect', () => {
  const run = start(graph('', [call('asking'), call('retrying', {}, { repeatable: true })]));
  run.endCall('asking', INTERRUPTED);
  run.endCall('retrying', INTERRUPTED);
  run.cancel();
  expect([run.status, run.openItems, run.timers.size]).toEqual(['cancelled', [], 0]);
  expect([run.endOf('asking'), run.endOf('retrying')]).toMatchObject([MAY_HAVE_RUN, MAY_HAVE_RUN]);
});

test('an aborted repeat that was never sent leaves the doubt about the first attempt standing', () => {
  const run = start(flow('', [call('a', {}, { repeatable: true })]));
  run.loseWorker();
  run.cancel();
  run.endCall('a', NOT_SENT);
  expect(run.endOf('a')).toMatchObject(MAY_HAVE_RUN);
});

test('a cancel does not change a result that is already decided', () => {
  const run = start(graph('', [call('slow'), call('fast')], { quorum: 1 }));
  run.finish('fast');
  run.cancel();
  run.pass(LIMITS.cancelGraceMs);
  expect(run.status).toBe('completed');
});
