import { expect, test } from 'vitest';
import { env, text, variable } from '../../test/expressions.ts';
import { NOT_SENT } from '../../test/outcomes.ts';
import { call, flow, into, plan } from '../../test/plans.ts';
import { START, start } from '../../test/world.ts';

test('a call is sent only once it is prepared, and only once', () => {
  const run = start(flow('', [call('a', { n: 1 }, { timeoutMs: 500, attempt: 1, round: 0 })]), {
    manual: ['prepare_call'],
  });
  expect(run.commands).toEqual([
    { type: 'prepare_call', path: 'a', target: { kind: 'tool', server: 'tools', tool: 'a' }, arguments: { n: 1 } },
  ]);
  for (const ticket of ['first', 'second']) run.post({ type: 'call_prepared', path: 'a', ticket, policy: {} });
  expect(run.sent).toEqual([
    {
      type: 'send_call',
      path: 'a',
      step: 'a',
      ticket: 'first',
      arguments: { n: 1 },
      envSlots: [],
      timeoutMs: 500,
      round: 0,
      attempt: 1,
    },
  ]);
});

test('the history shows the arguments and the result', () => {
  const run = start(flow('', [call('a', { n: 1 })]));
  run.pass(5);
  run.finish('a', 'done');
  const step = { step: 1, id: 'a', path: 'a' };
  expect(run.records).toEqual([
    { type: 'run_status', at: START, status: 'running' },
    { type: 'step_started', at: START, ...step, target: { kind: 'tool', server: 'tools', tool: 'a' }, input: { n: 1 } },
    { type: 'step_ended', at: START + 5, ...step, status: 'completed', output: 'done', error: null },
    { type: 'run_status', at: START + 5, status: 'completed' },
  ]);
});

test('arguments that are no object fail the step', () => {
  const run = start(call('a', [1]));
  expect([run.error?.code, run.commands]).toEqual(['bad_arguments', []]);
});

test('a call that could not be prepared is tried again', () => {
  const run = start(flow('', [call('a')]), { manual: ['prepare_call'] });
  run.endCall('a', NOT_SENT, null);
  run.pass(250);
  expect(run.commands.filter(({ type }) => type === 'prepare_call')).toHaveLength(2);
});

test('a call whose worker died before the intent is prepared again, with no question asked', () => {
  const run = start(flow('', [call('a')]), { manual: ['prepare_call'] });
  run.loseWorker();
  expect(run.commands.map(({ type }) => type)).toEqual(['prepare_call', 'prepare_call']);
  expect(run.openItems).toEqual([]);
});

test("an environment variable travels as a slot, and a tool's result that spells one does not", () => {
  const values = { echoed: variable('got'), mixed: text(variable('got'), ' ', env('TOKEN')) };
  const run = start(plan(flow('', [into('got', call('a')), call('b', values)]), { env: ['TOKEN'] }));
  run.finish('a', '${env:TOKEN}');
  expect(run.sent[1]?.envSlots).toEqual([{ path: ['mixed'], parts: ['${env:TOKEN}', ' ', { env: 'TOKEN' }] }]);
});
