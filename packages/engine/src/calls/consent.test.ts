import { expect, test } from 'vitest';
import { call, flow, plan } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

const consent = { server: 'tools', user: null, generation: 0 };
const LACKING = { kind: 'not_sent', message: 'Nobody has consented.', consent } as const;
const GIVEN = { authorized: true };
const paying = (options = {}, more = {}) => plan(flow('', [call('pay', { to: 'bob' }, options)]), more);

test('a call that lacks consent waits with no timer, however often, and is then sent in the same round', () => {
  const run = start(paying());
  for (let round = 0; round < 20; round++) {
    run.endCall('pay', LACKING);
    run.loseWorker();
    expect([run.status, run.timers.size, run.openItems]).toMatchObject([
      'waiting',
      0,
      [{ kind: 'authorization', consent }],
    ]);
    run.answer('pay', GIVEN);
  }
  run.finish('pay');
  expect([run.status, run.sent.at(-1)]).toMatchObject(['completed', { round: 0, attempt: 1 }]);
});

test('a call that cannot be prepared for lack of consent waits too', () => {
  const run = start(paying(), { manual: ['prepare_call'] });
  run.endCall('pay', LACKING, null);
  expect([run.openItems, run.sent]).toMatchObject([[{ kind: 'authorization' }], []]);
});

test('an approval still stands after the wait for consent', () => {
  const run = start(paying({ requiresApproval: true }));
  run.answer('pay', { approved: true, arguments: { to: 'eve' } });
  run.endCall('pay', LACKING);
  run.answer('pay', GIVEN);
  expect([run.openItems, run.inFlight, run.sent.at(-1)?.arguments]).toEqual([[], ['pay'], { to: 'eve' }]);
});

test('declining fails the step, and its retries are not used', () => {
  const run = start(paying({ retries: 3 }));
  run.endCall('pay', LACKING);
  run.answer('pay', { approved: false });
  expect([run.error?.code, run.error?.outcome, run.sent.length]).toEqual(['consent_declined', undefined, 1]);
});

test("a task's poll waits for consent and polls the same task, and declining leaves its outcome unknown", () => {
  const run = start(paying({ timeoutMs: 5000 }));
  run.endCall('pay', { kind: 'pending', state: 'task-1', afterMs: 100 });
  run.pass(100);
  run.endCall('pay', LACKING);
  run.pass(60_000);
  run.answer('pay', GIVEN);
  expect(run.sent.at(-1)?.resume?.state).toBe('task-1');
  run.endCall('pay', LACKING);
  run.answer('pay', { approved: false });
  expect(run.error).toMatchObject({ code: 'consent_declined', outcome: 'unknown' });
});

test("a cancel or the run's timeout ends the wait for consent", () => {
  const [cancelled, late] = [start(paying()), start(paying({}, { timeoutMs: 1000 }))];
  for (const run of [cancelled, late]) run.endCall('pay', LACKING);
  cancelled.cancel();
  late.pass(1000);
  expect([cancelled.status, late.error?.code]).toEqual(['cancelled', 'timed_out']);
  expect([cancelled.openItems, late.openItems]).toEqual([[], []]);
});

test('a probe waits for consent, and then settles the call that it asks about', () => {
  const run = start(paying(), { policy: { reconciles: true } });
  run.rule = { tool: 'list', arguments: {}, happened: 'result.found' };
  run.policy = { annotatedSafe: true };
  run.endCall('pay', { kind: 'interrupted', message: 'The connection broke.' });
  const [probe = ''] = run.inFlight;
  run.endCall(probe, LACKING);
  expect([run.status, run.openItems]).toMatchObject(['waiting', [{ kind: 'authorization', path: probe }]]);
  run.answer(probe, GIVEN);
  run.finish(probe, { found: true });
  expect([run.status, run.endOf('pay')?.reconciled]).toEqual(['completed', true]);
});
