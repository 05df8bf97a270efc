import { describe, expect, test } from 'vitest';
import { env, text } from '../../test/expressions.ts';
import { ERROR } from '../../test/outcomes.ts';
import { call, each, flow, plan } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

const values = { to: 'bob', auth: text('Bearer ', env('TOKEN')), key: env('KEY') };
const shown = { to: 'bob', auth: 'Bearer ${env:TOKEN}', key: '${env:KEY}' };

describe.each([
  ['the step', { requiresApproval: true }, { requiresApproval: false }],
  ['the settings', { requiresApproval: false }, { requiresApproval: true }],
])('a gate from %s', (_, options, policy) => {
  function gated(more = {}) {
    return start(plan(flow('', [call('pay', values, { ...options, ...more })]), { env: ['TOKEN', 'KEY'] }), { policy });
  }

  test('holds the call until the arguments that it shows are approved', () => {
    const run = gated();
    run.loseWorker();
    expect([run.status, run.sent]).toEqual(['waiting', []]);
    expect(run.openItems).toMatchObject([
      { kind: 'approval', data: { server: 'tools', tool: 'pay', arguments: shown } },
    ]);
    run.answer('pay', { approved: true });
    expect(run.sent.map((sent) => sent.arguments)).toEqual([shown]);
  });

  test.each([{ approved: false }, { approved: 'true' }, { approved: null }, true])(
    'takes %j as a rejection',
    (answer) => {
      const run = gated({ retries: 3 });
      run.answer('pay', answer);
      expect([run.error?.code, run.sent]).toEqual(['rejected', []]);
    },
  );

  test('sends and records edited arguments, and a retry keeps them without asking again', () => {
    const run = gated({ retries: 1, retryDelayMs: 0 });
    run.answer('pay', { approved: true, arguments: { to: 'eve' } });
    run.endCall('pay', ERROR);
    expect(run.sent.map((sent) => sent.arguments)).toEqual([{ to: 'eve' }, { to: 'eve' }]);
    expect(run.recorded('step_edited')).toMatchObject([{ input: { to: 'eve' } }]);
  });

  test("fills in a secret only where the approver left the author's text alone", () => {
    const run = gated();
    run.answer('pay', { approved: true, arguments: { to: '${env:TOKEN}', auth: shown.auth, key: 'x${env:KEY}' } });
    expect(run.sent[0]?.envSlots).toEqual([{ path: ['auth'], parts: ['Bearer ', { env: 'TOKEN' }] }]);
  });

  test('is not opened by a stray intent or timer', () => {
    const run = gated();
    run.post({ type: 'call_prepared', path: 'pay', ticket: 'stray', policy: {} });
    run.post({ type: 'timer_fired', path: 'pay' });
    expect([run.sent, run.openItems.length]).toEqual([[], 1]);
  });
});

test('gates from both the step and the settings ask once', () => {
  const run = start(flow('', [call('pay', {}, { requiresApproval: true })]), { policy: { requiresApproval: true } });
  run.answer('pay', { approved: true });
  expect([run.inFlight, run.openItems]).toEqual([['pay'], []]);
});

test('an approval covers one activation', () => {
  const run = start(each('', [1, 1], call('pay', {}, { requiresApproval: true })));
  run.answer('[0]/pay', { approved: true });
  run.finish('[0]/pay');
  expect([run.sent.length, run.openItems.map(({ path }) => path)]).toEqual([1, ['[1]/pay']]);
});

test('a rejection of a repeat says that the first attempt may have had its effect', () => {
  const run = start(flow('', [call('pay', {}, { repeatable: true })]));
  run.policy = { requiresApproval: true };
  run.loseWorker();
  run.answer('pay', { approved: false });
  expect(run.error).toMatchObject({ code: 'rejected', outcome: 'unknown' });
});
