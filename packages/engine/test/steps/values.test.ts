import type { Json } from '@belay/workflow-model';
import { describe, expect, test } from 'vitest';
import { runSteps } from './run-steps.ts';

describe('a reference', () => {
  const input = { n: 5, name: 'Ada', list: [{ a: 1 }], json: '{"b": 2}', имя: 'Ада', trap: '$input.n' };

  test.each<[string, Json]>([
    ['$input.n', 5],
    ['$input.list.0.a', 1],
    ['$input.list[0].a', 1],
    ['$input.json.b', 2],
    ['$input.имя', 'Ада'],
    ['Hello, $input.name.', 'Hello, Ada.'],
    ['$input.name-$input.n...', 'Ada-5...'],
    ['Got $input.list', 'Got [{"a":1}]'],
    ['$5, $$input.n, $$$input.n and $', '$5, $input.n, $5 and $'],
    ['$input.nothing.here', null],
    ['$input.constructor', null],
    ['<$input.nothing>', '<>'],
    ['$input.trap', '$input.n'],
    ['$now', '2030-01-01T00:00:00.000Z'],
  ])('in %s gives %j', (text, value) => {
    expect(runSteps(` [{id: z, type: end, result: ${JSON.stringify(text)}}]`, input).output).toEqual(value);
  });
});

test('assignments happen in order, and an end with no result gives all variables', () => {
  const world = runSteps(`
  - {id: begin, type: start, next: fill}
  - {id: finish, type: end}
  - {id: fill, type: assign, set: {a: 1, b: [$a], result: "$b!"}, next: finish}`);
  expect(world.output).toEqual({ a: 1, b: [1], result: '[1]!' });
  expect(world.startedPaths).toEqual(['begin', 'fill', 'finish']);
});

test.each(['', ', next: __FINISHED__'])('a step with "%s" for its next ends the run with all variables', (next) => {
  const world = runSteps(` [{id: a, type: assign, set: {x: 1}${next}}, {id: b, type: assign, set: {x: 2}}]`);
  expect([world.status, world.output]).toEqual(['completed', { x: 1 }]);
});

describe('a router', () => {
  const routed = (when: string, x: Json, rest = 'default: other') =>
    runSteps(
      `
  - {id: pick, type: router, routes: [{when: ${when}, then: match}, {when: ${when}, then: other}], ${rest}}
  - {id: match, type: end, result: true}
  - {id: other, type: end, result: false}`,
      { x, limit: 3 },
    );

  test.each<[string, Json, Json]>([
    ['value: 1', 1, '1'],
    ['op: eq, value: null', null, false],
    ['op: neq, value: [1]', [2], [1]],
    ['op: gt, value: $input.limit', '4', 3],
    ['op: gte, value: 3', 3, 2],
    ['op: lt, value: 3', 2.5, 3],
    ['op: lte, value: "3"', 3, 4],
    ['op: in, value: [a, $input.limit]', 3, 'b'],
    ['op: not_in, value: [a]', null, 'a'],
    ['op: contains, value: b', ['b'], 'xyz'],
    ['op: starts_with, value: ab', 'abc', 'cab'],
    ['op: ends_with, value: ab', 'cab', 'abc'],
    ['op: matches, value: "^a+$"', 'aa', 'ab'],
    ['op: exists', false, null],
    ['op: empty', [], 0],
    ['op: truthy', 0, false],
    ['op: falsy', null, ''],
  ])('with {%s} takes %j and not %j', (condition, taken, passed) => {
    const when = `{field: input.x, ${condition}}`;
    expect([routed(when, taken).output, routed(when, passed).output]).toEqual([true, false]);
  });

  test('combines conditions with all, any and not', () => {
    const [big, four, one] = ['op: gt, value: 2', 'value: 4', 'value: 1'].map((rest) => `{field: input.x, ${rest}}`);
    const when = `{any: [{all: [${big}, {not: ${four}}]}, ${one}]}`;
    expect([1, 2, 3, 4].map((x) => routed(when, x).output)).toEqual([true, false, true, false]);
  });

  test('has the step that it chose as its result', () => {
    expect(routed('{field: input.x, value: 1}', 1).endOf('pick')?.output).toBe('match');
  });

  test('fails when nothing matches and it has no default', () => {
    expect(routed('{field: input.x, value: 1}', 2, '').error).toMatchObject({ code: 'no_route', step: 'pick' });
  });

  test('fails on a comparison that has no meaning, which on_error may take', () => {
    const when = '{field: input.x, op: gt, value: 1}';
    expect(routed(when, 'lots').error).toMatchObject({ code: 'wrong_type', step: 'pick' });
    expect(routed(when, 'lots', 'on_error: match').output).toBe(true);
  });
});

test('braces end a reference, and only with its dollar sign', () => {
  const result = '["${$input.name}.txt", "${$input.list[0]}", "${HOME}", "$${$input.name}"]';
  const { output } = runSteps(` [{id: e, type: end, result: ${result}}]`, { name: 'a', list: [1] });
  expect(output).toEqual(['a.txt', 1, '${HOME}', '${a}']);
});

describe('a transform', () => {
  const rows = [
    { id: 'b', n: 2, tags: ['x', null], open: true },
    { id: 'a', n: 3, tags: ['x', 'y'], open: true },
    { id: 'c', n: 1, tags: [], open: false },
  ];
  const transformed = (from: string, expression: string) =>
    runSteps(` [{id: t, type: transform, input: input.${from}, expression: {${expression}}, output: out}]`, {
      rows,
      two: 2,
      text: 'a, b\r\n\n c\n',
      none: '',
    });

  test.each<[string, string, Json]>([
    ['text', 'split: true', ['a, b', ' c']],
    ['text', 'split: ", ", first: 1', ['a']],
    ['none', 'split: ","', []],
    ['rows', 'select: {open: true}, sort: id, map: id', ['a', 'b']],
    ['rows', 'reject: {n: $input.two}, pluck: n, sort: true, reverse: yes', [3, 1]],
    ['rows', 'pluck: tags, flatten: true, compact: true, uniq: ', ['x', 'y']],
    ['rows', 'first: $input.two, sum: n', 5],
    ['rows', 'pluck: id, last: true, reverse: false', ['c']],
    ['rows', 'count: true', 3],
    ['rows.0', 'pick: [id, n], merge: {n: $input.two, z: 0}, values: true', ['b', 2, 0]],
    ['rows.0', 'omit: tags, keys: true', ['id', 'n', 'open']],
  ])('of %s by {%s} gives %j', (from, expression, out) => {
    expect(transformed(from, expression).output).toEqual({ out });
  });

  test('fails on a value of the wrong type', () => {
    expect(transformed('two', 'sum: true').error).toMatchObject({ code: 'wrong_type', step: 't' });
  });
});

test('a cycle that never ends fails at the limit on activations', () => {
  const world = runSteps(' [{id: a, type: start, next: a}]', {}, { limits: { activations: 1000 } });
  expect(world.error?.code).toBe('limit_exceeded');
});
