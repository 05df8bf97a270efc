import type { Block } from '@belay/workflow-model';
import { describe, expect, test } from 'vitest';
import { text, variable } from '../test/expressions.ts';
import { INTERRUPTED } from '../test/outcomes.ts';
import { call, flow, plan, set, wait } from '../test/plans.ts';
import { start } from '../test/world.ts';

const forEver = (block: Block) => flow('', [{ block, next: [{ to: 0 }], onError: [{ code: 'other', to: 0 }] }]);

describe("the workflow's timeout", () => {
  const timed = plan(flow('', [{ block: call('a'), onError: [{ to: 1 }] }, call('b')]), { timeoutMs: 60_000 });

  test('aborts what is under way and fails the run, past any handler', () => {
    const run = start(timed);
    run.pass(60_000);
    expect(run.aborted).toEqual(['a']);
    run.endCall('a', INTERRUPTED);
    expect([run.status, run.error?.code, run.startedPaths]).toEqual(['failed', 'timed_out', ['a']]);
  });

  test('does not fire early, and outlives the worker', () => {
    const run = start(timed);
    run.post({ type: 'timer_fired', path: [...run.timers.keys()][0]! });
    run.loseWorker();
    run.pass(59_999);
    expect(run.status).toBe('waiting');
    run.pass(1);
    expect(run.status).toBe('failed');
  });
});

test('an endless cycle yields, resumes on a new worker, and can be cancelled', () => {
  const run = start(forEver(set('spin', {})), { manual: ['continue'] });
  expect(run.commands).toEqual([{ type: 'continue' }]);
  expect(run.post({ type: 'continued' }).commands).toEqual([{ type: 'continue' }]);
  run.loseWorker();
  expect(run.commands).toHaveLength(3);
  run.cancel();
  expect(run.status).toBe('cancelled');
});

test('an endless cycle fails at the limit on activations, of which the flow is one', () => {
  const run = start(forEver(set('spin', {})), { limits: { activations: 1000 } });
  expect(run.error).toMatchObject({
    code: 'limit_exceeded',
    step: 'spin',
    message: expect.stringContaining('limits.activations'),
  });
  expect(run.startedPaths).toHaveLength(999);
});

test.each([
  ['a text that doubles', text(variable('x'), variable('x')), 'limits.result_size'],
  ['a list that doubles', [variable('x'), variable('x')], 'limits.result_size'],
  ['a list that nests', [variable('x')], 'levels of nesting'],
  ['many small values', 'x'.repeat(1000), 'limits.run_size'],
])('%s cannot grow for ever', (_, x, limit) => {
  const run = start(forEver(set('grow', { x })), { limits: { valueBytes: 10_000, runBytes: 500_000 } });
  expect(run.error).toMatchObject({ code: 'limit_exceeded', message: expect.stringContaining(limit) });
});

describe("the run's size", () => {
  const large = 'x'.repeat(2000);
  const before = (block: Block) => start(flow('', [block, call('next')]), { limits: { runBytes: 1000 } });

  test("counts a call's result", () => {
    const run = before(call('a'));
    run.finish('a', large);
    expect([run.error?.code, run.sent.length]).toEqual(['limit_exceeded', 1]);
  });

  test.each([
    ['an answer', wait('a', { item: 'input' }), large],
    ['edited arguments', call('a', {}, { requiresApproval: true }), { approved: true, arguments: { large } }],
  ])('counts %s', (_, block, answer) => {
    const run = before(block);
    run.answer('a', answer);
    expect([run.error?.code, run.sent]).toEqual(['limit_exceeded', []]);
  });
});
