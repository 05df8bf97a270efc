import { describe, expect, test } from 'vitest';
import { node, variable } from '../../test/expressions.ts';
import { ERROR, REFUSED } from '../../test/outcomes.ts';
import { call, end, fail, flow, graph, into, set, wait } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

test('a node starts once all its needs have succeeded, and reads their results', () => {
  const run = start(graph('', [call('a'), call('b'), [call('c', { both: [node('a'), node('b')] }), 'a', 'b']]));
  run.finish('b', 2);
  expect(run.inFlight).toEqual(['a']);
  run.finish('a', 1);
  run.finish('c', 3);
  expect(run.sent[2]?.arguments).toEqual({ both: [1, 2] });
  expect(run.output).toEqual({ a: 1, b: 2, c: 3 });
});

test('an empty graph completes at once', () => {
  expect(start(graph('', [])).output).toEqual({});
});

test('a node is looked up in the nearest graph that has one of its id', () => {
  const inner = graph('inner', [set('a', {}, 'near'), [end('show', [node('a'), node('b')]), 'a']]);
  const run = start(graph('', [set('a', {}, 'far'), set('b', {}, 'outer'), [inner, 'a', 'b']]));
  expect(run.output).toEqual(['near', 'outer']);
});

test('no more nodes run at once than the limit', () => {
  const run = start(graph('', [call('a'), call('b'), call('c'), call('d')], { limit: 2 }));
  expect(run.inFlight).toEqual(['a', 'b']);
  run.finish('b');
  expect(run.inFlight).toEqual(['a', 'c']);
});

test('after a failure the running nodes finish, no new one starts, and the first failure is reported', () => {
  const run = start(graph('', [call('a'), call('b'), call('c'), call('queued'), [call('next'), 'b']], { limit: 3 }));
  run.endCall('c', ERROR);
  run.finish('b');
  expect([run.status, run.aborted]).toEqual(['running', []]);
  run.endCall('a', REFUSED);
  expect(run.startedPaths).toEqual(['a', 'b', 'c']);
  expect([run.status, run.error?.step, run.endOf('b')?.status]).toEqual(['failed', 'c', 'completed']);
});

describe('with a quorum', () => {
  test('the losers are cancelled, and the run goes on without waiting for them', () => {
    const nodes = [call('slow'), call('fast'), wait('person', { item: 'input' })];
    const run = start(
      flow('', [
        into('won', graph('race', nodes, { quorum: 1, collect: 'list' })),
        call('next', { won: variable('won') }),
      ]),
    );
    run.finish('race/fast', 'first');
    expect([run.aborted, run.openItems]).toEqual([['race/slow'], []]);
    expect(run.sent.at(-1)?.arguments).toEqual({ won: [null, 'first', null] });
  });

  test("the run ends only when its losers have, and a loser's result changes nothing but its own step", () => {
    const run = start(graph('', [call('slow'), call('fast')], { quorum: 1 }));
    run.finish('fast', 1);
    expect(run.status).toBe('running');
    run.finish('slow', 2);
    expect([run.status, run.output]).toEqual(['completed', { slow: null, fast: 1 }]);
    expect(run.endOf('slow')).toMatchObject({ status: 'completed', output: 2 });
  });

  test('failures are borne while it can still be met', () => {
    const run = start(graph('', [call('a'), call('b'), call('c')], { quorum: 2, limit: 1 }));
    run.endCall('a', ERROR);
    run.finish('b', 1);
    run.finish('c', 2);
    expect(run.output).toEqual({ a: null, b: 1, c: 2 });
  });

  test('no node starts once too many have failed', () => {
    const run = start(graph('', [fail('a', 'first'), fail('b', 'second'), call('c')], { quorum: 2, limit: 1 }));
    expect([run.error?.code, run.sent]).toEqual(['first', []]);
  });

  test('the graph fails when the nodes that are left need one that failed', () => {
    const run = start(graph('', [fail('a', 'first'), [call('b'), 'a']], { quorum: 1 }));
    expect([run.status, run.error?.code]).toEqual(['failed', 'first']);
  });
});

describe('variables', () => {
  const branch = (id: string) =>
    flow(id, [set('write', { shared: id }), call('pause'), set('read', {}, variable('shared'))]);

  test.each([
    ['a', 'b'],
    ['b', 'a'],
  ])('are private, and merge in declared order when %s ends before %s', (first, second) => {
    const both = into('seen', graph('both', [branch('a'), branch('b')]));
    const run = start(flow('', [both, end('show', [variable('seen'), variable('shared')])]));
    run.finish(`both/${first}/pause`);
    run.finish(`both/${second}/pause`);
    expect(run.output).toEqual([{ a: 'a', b: 'b' }, 'b']);
  });

  test('that a branch only read do not overwrite what another wrote', () => {
    const both = graph('both', [set('writer', { x: 'new' }), set('reader', { y: variable('x') })]);
    const run = start(flow('', [set('init', { x: 'old' }), both, end('show', [variable('x'), variable('y')])]));
    expect(run.output).toEqual(['new', 'old']);
  });

  test('of a failed or cancelled branch are dropped', () => {
    const failing = flow('failing', [set('write', { shared: 'failing' }), fail('stop', 'odd')]);
    const race = graph('race', [branch('winner'), branch('loser'), failing], { quorum: 1 });
    const run = start(flow('', [race, end('show', variable('shared'))]));
    run.finish('race/winner/pause');
    expect(run.output).toBe('winner');
  });
});
