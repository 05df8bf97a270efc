import { describe, expect, test } from 'vitest';
import { ERROR } from '../outcomes.ts';
import { CALL, runSteps } from './run-steps.ts';

describe('a loop over a list', () => {
  test("runs its body top to bottom, and lists the last step's results", () => {
    const world = runSteps(`
  - id: fan
    type: loop
    over: [a, b]
    as: letter
    index_as: at
    output: all
    do:
      - {id: name, type: assign, set: {label: "$at:$letter"}}
      - {id: pay, ${CALL}, input: {label: $label}}`);
    world.finish('fan[0]/pay', 1);
    world.finish('fan[1]/pay', 2);
    expect(world.sent.map((sent) => sent.arguments)).toEqual([{ label: '0:a' }, { label: '1:b' }]);
    expect(world.output).toEqual({ label: '1:b', all: [1, 2] });
  });

  test.each([
    [[], undefined],
    [[1, 2, 3], 'loop_limit'],
    ['text', 'not_a_list'],
  ])('of at most 2, given %j, ends with the error %s', (list, code) => {
    const world = runSteps(' [{id: l, type: loop, over: $input.list, max: 2, do: [{id: a, type: start}]}]', { list });
    expect([world.status, world.error?.code]).toEqual([code ? 'failed' : 'completed', code]);
  });

  test('gives each concurrent round its own work item and its own answer', () => {
    const world = runSteps(`
  - {id: fan, type: loop, over: [a, b], concurrency: 2, do: [{id: ok, type: approval, prompt: $item}]}`);
    world.answer('fan[1]/ok', { approved: false, comment: 'Not b.' });
    world.answer('fan[0]/ok', { approved: true });
    expect(world.error?.message).toBe('"ok" was rejected by ada: Not b.');
  });

  test('keeps its item from the variable of that name outside it, and from an inner loop', () => {
    const world = runSteps(`
  - {id: before, type: assign, set: {item: mine, seen: ""}, next: outer}
  - id: outer
    type: loop
    over: [[1, 2], [3]]
    do:
      - {id: inner, type: loop, over: $item, do: [{id: one, type: assign, set: {seen: "$seen$item"}}]}
      - {id: row, type: assign, set: {seen: "$seen$item"}}`);
    expect(world.output).toEqual({ item: 'mine', seen: '12[1,2]3[3]' });
  });
});

describe('a jump from a body', () => {
  const jumping = (target: string) =>
    runSteps(`
  - id: outer
    type: loop
    over: [1, 2]
    next: after
    do:
      - {id: inner, type: loop, over: [a, b], do: [{id: try, ${CALL}, on_error: ${target}}, {id: kept, type: start}]}
      - {id: skipped, type: start}
      - {id: tidy, type: start}
  - {id: after, type: end, result: after}
  - {id: rescue, type: end, result: $_last_error.step}`);

  test.each([
    ['kept', ['outer[0]/inner[0]/kept', 'outer[0]/inner[1]/try'], undefined],
    ['try', ['outer[0]/inner[0]/try#2'], undefined],
    ['tidy', ['outer[0]/tidy', 'outer[1]/inner', 'outer[1]/inner[0]/try'], undefined],
    ['rescue', ['rescue'], 'try'],
    ['__FINISHED__', [], { _last_error: expect.anything() }],
  ])('to %s goes on with %j', (target, paths, output) => {
    const world = jumping(target);
    world.endCall('outer[0]/inner[0]/try', ERROR);
    expect([world.startedPaths.slice(3), world.output]).toEqual([paths, output]);
  });

  test("is no failure for the loop's on_error, which takes what the body does not", () => {
    const steps = (rest: string) => `
  - {id: l, type: loop, over: [1], on_error: failed, do: [{id: a, ${CALL}, ${rest}}]}
  - {id: failed, type: end, result: failed}
  - {id: left, type: end, result: left}`;
    const worlds = [runSteps(steps('on_error: left')), runSteps(steps(''))];
    for (const world of worlds) world.endCall('l[0]/a', ERROR);
    expect(worlds.map((world) => world.output)).toEqual(['left', 'failed']);
  });

  test('to an end step inside it ends the run', () => {
    const world = runSteps(`
  - id: find
    type: loop
    over: [1, 5, 9]
    do:
      - {id: test, type: router, routes: [{when: {field: item, op: gt, value: 3}, then: found}], default: pass}
      - {id: found, type: end, result: $item}
      - {id: pass, type: start}`);
    expect(world.output).toBe(5);
  });
});

describe('a while loop', () => {
  const upTo = (rounds: number, rest = '') =>
    runSteps(
      `
  - id: count
    type: loop
    while: {field: iteration, op: lte, value: ${rounds}}
    do: [{id: note, type: assign, set: {n: $iteration}}]
    output: all
    ${rest}
  - {id: spent, type: end, result: [spent, $all]}`,
      {},
      { limits: { activations: 1e6 } },
    );

  test('tests first, and counts from 1', () => {
    expect(upTo(0).output).toEqual({ all: [] });
    expect(upTo(2).output).toEqual({ n: 2, all: [{ n: 1 }, { n: 2 }] });
    expect(upTo(2).startedPaths).toEqual(['count', 'count/round/note', 'count/round#2/note']);
  });

  test('may take exactly max rounds', () => {
    expect(upTo(1, 'max: 1').output).toEqual({ n: 1, all: [{ n: 1 }] });
    expect(upTo(1, 'max: 1\n    on_exhausted: spent').output).toEqual({ n: 1, all: [{ n: 1 }] });
  });

  test('that would take more goes to on_exhausted with its results, or fails', () => {
    expect(upTo(2, 'max: 1\n    on_exhausted: spent').output).toEqual(['spent', [{ n: 1 }]]);
    expect(upTo(101).error).toMatchObject({ code: 'loop_limit', step: 'count' });
  });

  test('stops at max whatever the body does to iteration', () => {
    const world = runSteps(`
  - {id: l, type: loop, max: 3, while: {all: []}, do: [{id: a, type: assign, set: {iteration: 0}}]}`);
    expect([world.error?.code, world.startedPaths.length]).toEqual(['loop_limit', 4]);
  });

  test('ends after the round that sets break_loop, which no other loop sees', () => {
    const world = runSteps(`
  - id: outer
    type: loop
    while: {field: iteration, op: lte, value: 2}
    output: rounds
    do:
      - id: inner
        type: loop
        while: {all: []}
        do: [{id: stop, type: assign, set: {break_loop: true}}, {id: rest, type: assign, set: {n: $iteration}}]`);
    expect(world.output).toEqual({ n: 1, rounds: [[{ n: 1 }], [{ n: 1 }]] });
  });

  test('records ten times as much for ten times the rounds', () => {
    const [small, large] = [upTo(500, 'max: 5000'), upTo(5000, 'max: 5000')];
    expect(large.status).toBe('completed');
    expect(large.state.bytes / small.state.bytes).toBeLessThan(10.5);
  });
});
