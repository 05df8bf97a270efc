import { expect, test } from 'vitest';
import { result } from '../test/expressions.ts';
import { call, each, flow, plan, wait } from '../test/plans.ts';
import { start } from '../test/world.ts';

test('an id cannot spell the path of a child, a round or a later visit', () => {
  const twice = { block: call('c'), next: [{ when: result(), to: 2 }, { to: 3 }] };
  const mimics = ['a/x', 'a%2Fx', 'b[0]/x', 'b[0]', 'c#2'].map((id) => call(id));
  const run = start(flow('', [flow('a', [call('x')]), each('b', [1], call('x')), twice, ...mimics]));
  while (run.inFlight.length > 0) run.finish(run.inFlight[0]!, run.inFlight[0] === 'c');
  expect(run.startedPaths).toEqual(['a/x', 'b[0]/x', 'c', 'c#2', 'a%2Fx', 'a%252Fx', 'b%5B0]%2Fx', 'b%5B0]', 'c%232']);
});

test("a step named like the run's own timer has a timer of its own", () => {
  const run = start(plan(flow('', [wait('#deadline', { after: 1 })]), { timeoutMs: 60_000 }));
  expect(run.timers.size).toBe(2);
  run.pass(1000);
  expect(run.status).toBe('completed');
});
