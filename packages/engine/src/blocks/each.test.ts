import { expect, test } from 'vitest';
import { text, variable } from '../../test/expressions.ts';
import { ERROR } from '../../test/outcomes.ts';
import { call, each, end, flow, into, set } from '../../test/plans.ts';
import { start } from '../../test/world.ts';

const visit = call('visit', { item: variable('item'), index: variable('index') });

test('each round has its own item, index and path', () => {
  const run = start(flow('', [each('loop', ['x', 'y'], visit)]));
  expect(run.inFlight).toEqual(['loop[0]/visit']);
  run.finish('loop[0]/visit');
  expect(run.inFlight).toEqual(['loop[1]/visit']);
  expect(run.sent.map((sent) => sent.arguments)).toEqual([
    { item: 'x', index: 0 },
    { item: 'y', index: 1 },
  ]);
});

test('rounds keep to the concurrency, and their results keep the order of the list', () => {
  const run = start(each('', ['x', 'y', 'z'], visit, { concurrency: 2 }));
  expect(run.inFlight).toEqual(['[0]/visit', '[1]/visit']);
  for (const round of [1, 2, 0]) run.finish(`[${round}]/visit`, round);
  expect(run.output).toEqual([0, 1, 2]);
});

test('an empty list gives an empty result', () => {
  expect(start(each('', [], visit)).output).toEqual([]);
});

test('a list of exactly the max runs, and a longer one fails before any round', () => {
  expect(start(each('', [1, 2], set('noop', {}), { max: 2 })).status).toBe('completed');
  const run = start(each('', [1, 2, 3], visit, { max: 2 }));
  expect([run.error?.code, run.sent]).toEqual(['loop_limit', []]);
});

test('a value that is no list fails the loop', () => {
  expect(start(each('', 'abc', visit)).error).toMatchObject({
    code: 'not_a_list',
    message: expect.stringContaining('text'),
  });
});

test('the item hides an outer variable only inside its round, even when it is assigned', () => {
  const inner = each('inner', ['in'], set('change', { item: text(variable('item'), '!') }, variable('item')));
  const body = flow('', [into('got', inner), set('read', {}, [variable('got'), variable('item')])]);
  const loop = into('rounds', each('loop', ['out'], body));
  const run = start(
    flow('', [
      set('init', { item: 'top' }),
      loop,
      end('show', [variable('rounds'), variable('item'), variable('index')]),
    ]),
  );
  expect(run.output).toEqual([[[['in!'], 'out']], 'top', null]);
});

test.each([
  [1, '>abc', 'see what earlier ones wrote'],
  [2, '>c', 'write in private, and the last in the list wins'],
])('with concurrency %i the total is %j, because rounds %s', (concurrency, total) => {
  const body = flow('', [set('add', { total: text(variable('total'), variable('item')) }), call('pause')]);
  const loop = each('loop', ['a', 'b', 'c'], body, { concurrency });
  const run = start(flow('', [set('init', { total: '>' }), loop, end('show', variable('total'))]));
  while (run.inFlight.length > 0) run.finish(run.inFlight.at(-1)!);
  expect(run.output).toBe(total);
});

test('after a round fails, the running ones finish and no new one starts', () => {
  const run = start(each('', [1, 2, 3], visit, { concurrency: 2 }));
  run.endCall('[0]/visit', ERROR);
  expect([run.status, run.inFlight]).toEqual(['running', ['[1]/visit']]);
  run.finish('[1]/visit');
  expect([run.error?.code, run.sent.length]).toEqual(['tool_error', 2]);
});
