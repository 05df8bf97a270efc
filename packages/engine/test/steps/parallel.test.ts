import { expect, test } from 'vitest';
import { ERROR } from '../outcomes.ts';
import { CALL, runSteps } from './run-steps.ts';

const three = (wait: string) =>
  runSteps(`
  - id: fan
    type: parallel
    wait: ${wait}
    output: all
    branches: [{id: a, ${CALL}, output: x}, {id: b, ${CALL}, output: x}, {id: c, ${CALL}, output: y}]`);

test('results and writes are in the order of the branches, whichever ends first', () => {
  const world = three('all');
  for (const id of ['c', 'b', 'a']) world.finish(`fan/${id}`, id);
  expect(world.output).toEqual({ all: ['a', 'b', 'c'], x: 'b', y: 'c' });
});

test('one failure fails a step that waits for all', () => {
  const world = three('all');
  world.endCall('fan/b', ERROR);
  for (const id of ['a', 'c']) world.finish(`fan/${id}`);
  expect(world.error).toMatchObject({ code: 'tool_error', step: 'b' });
});

test('the first success ends a step that waits for any, and cancels the rest', () => {
  const world = three('any');
  world.endCall('fan/a', ERROR);
  world.finish('fan/c', 'c');
  expect([world.output, world.aborted]).toEqual([{ all: [null, null, 'c'], y: 'c' }, ['fan/b']]);
});

test('a step that waits for two needs two', () => {
  const [won, lost] = [three('2'), three('2')];
  for (const world of [won, lost]) {
    world.finish('fan/a', 'a');
    world.endCall('fan/b', ERROR);
  }
  won.finish('fan/c', 'c');
  lost.endCall('fan/c', ERROR);
  expect([won.output, lost.status]).toMatchObject([{ all: ['a', null, 'c'] }, 'failed']);
});

test('waits in branches each have an item, and are answered in any order', () => {
  const world = runSteps(`
  - id: both
    type: parallel
    output: answers
    branches: [{id: legal, type: approval, prompt: Legal?}, {id: price, type: halt}]`);
  expect(world.openItems.map(({ id, path }) => [id, path])).toEqual([
    ['price', 'both/price'],
    ['legal', 'both/legal/legal'],
  ]);
  world.answer('both/price', 9);
  world.answer('both/legal/legal', { approved: true });
  expect(world.output).toEqual({ answers: [expect.objectContaining({ approved: true }), 9], response: 9 });
});

test('a branch that jumps out takes its variables along, once the other branches have ended', () => {
  const world = runSteps(`
  - {id: fan, type: parallel, branches: [{id: a, ${CALL}, on_error: rescue}, {id: b, ${CALL}, output: x}]}
  - {id: rescue, type: end, result: [$_last_error.step, $x]}`);
  world.endCall('fan/a/a', ERROR);
  world.finish('fan/b', 'b');
  expect(world.output).toEqual(['a', 'b']);
});
