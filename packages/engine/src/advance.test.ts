import { describe, expect, test } from 'vitest';
import { variable } from '../test/expressions.ts';
import { ERROR } from '../test/outcomes.ts';
import { call, each, end, flow, graph, into, set, wait } from '../test/plans.ts';
import { LIMITS, start } from '../test/world.ts';
import { advance, initialState, writeSnapshot } from './index.ts';

function freeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const field of Object.values(Object.freeze(value))) freeze(field);
  return value;
}

test('advance changes none of its arguments, and gives the same output twice', () => {
  const loop = each('loop', [1, 2], into('last', call('a', { n: variable('item') }, { retries: 1 })), {
    concurrency: 2,
  });
  const both = graph('both', [loop, wait('ask', { item: 'input', after: 60 })]);
  const run = start(flow('', [set('init', { x: [1] }), both, end('show', variable('last'))]));
  run.endCall('both/loop[0]/a', ERROR);
  run.loseWorker();
  run.pass(1000);
  run.finish('both/loop[0]/a', { n: 1 });
  run.answer('both/loop[1]/a', { resolution: 'result', result: { n: 2 } });
  run.answer('both/ask', {});

  const frozen = freeze(structuredClone(run.plan));
  let state = initialState({});
  for (const event of freeze(run.events)) {
    const before = writeSnapshot(freeze(state));
    const first = advance(frozen, state, event);
    expect(advance(frozen, state, event)).toEqual(first);
    expect(writeSnapshot(state)).toBe(before);
    state = first.state;
  }
  expect(state.ending?.output).toEqual({ n: 2 });
});

test('a run starts once', () => {
  expect(start(call('a')).post({ type: 'started', limits: LIMITS })).toMatchObject({ commands: [], records: [] });
});

test('a run that has ended ignores every event', () => {
  const run = start(end('stop', 1));
  const { state } = run;
  expect(run.cancel()).toEqual({ state, commands: [], records: [] });
});

test('a run is waiting only while nothing but people can move it', () => {
  const run = start(graph('', [call('a'), wait('ask', { item: 'input' }), [call('b'), 'ask']]));
  run.finish('a');
  run.answer('ask', 1);
  run.finish('b');
  expect(run.recorded('run_status').map(({ status }) => status)).toEqual([
    'running',
    'waiting',
    'running',
    'completed',
  ]);
});

describe('with 10,000 steps', () => {
  const ids = Array.from({ length: 10_000 }, (_, n) => `n${n}`);
  const chainOf = (make: typeof call | typeof set) =>
    graph(
      '',
      ids.map((id, n) => (n === 0 ? make(id, {}) : [make(id, {}), `n${n - 1}`])),
    );

  test.each([
    ['a chain of calls', () => chainOf(call)],
    ['a chain of assignments', () => chainOf(set)],
    [
      'a flow of assignments',
      () =>
        flow(
          '',
          ids.map((id) => set(id, {})),
        ),
    ],
    [
      'a fan-out and its join',
      () => graph('', [...ids.slice(1).map((id) => call(id)), [call('join'), ...ids.slice(1)]]),
    ],
    ['a concurrent loop', () => each('', ids, call('a'), { max: 10_000, concurrency: 10_000 })],
  ])('%s completes, a few hundred commands at a time', (_, build) => {
    const run = start(build());
    for (const { path } of run.sent) run.finish(path);
    expect([run.status, run.recorded('step_ended').length]).toEqual(['completed', 10_000]);
    expect(run.mostCommandsAtOnce).toBeLessThan(300);
  });
});
