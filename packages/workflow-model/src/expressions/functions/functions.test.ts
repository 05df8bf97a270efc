import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BelayError } from '../../belay-error.ts';
import type { Expression, FunctionName } from '../../plan/expression.ts';
import { type Json, jsonEquals } from '../../values/json.ts';
import { apply, literal } from '../build.ts';
import { evaluate } from '../evaluate.ts';

const run = (expression: Expression) =>
  evaluate(expression, { now: 0, maxTextLength: 100, lookup: () => null, variables: () => ({}) });
const call = (name: FunctionName, given: readonly Json[]) => run(apply(name, ...given.map(literal)));

const ann = { name: 'ann', pay: { rate: 2 }, on: true };
const bob = { name: 'bob', pay: { rate: 10 } };
const eve = { name: 'eve', on: true };

// biome-ignore format: one case a line
test.each<[FunctionName, Json[], Json]>([
  ['equals', [{ a: 1, b: [2] }, { b: [2], a: 1 }], true],
  ['equals', [1, '1'], false],
  ['greater_than', ['10', '9'], true],
  ['greater_than', [null, -1], false],
  ['at_least', [' 1e2 ', 100], true],
  ['less_than', ['2030-01-02', '2030-01-10'], true],
  ['at_most', [null, 0], false],
  ['is_one_of', [{ a: 1 }, [{ a: 1 }]], true],
  ['is_one_of', [1, null], false],
  ['contains', ['haystack', 'st'], true],
  ['contains', [[1, null], null], true],
  ['contains', [{ a: 1 }, 'constructor'], false],
  ['starts_with', [90210, 9], true],
  ['ends_with', [null, ''], false],
  ['matches', ['order-12', '\\d+$'], true],
  ['matches', [`${'a'.repeat(5000)}!`, '^(a+)+$'], false],
  ['exists', [false], true],
  ['is_empty', [{}], true],
  ['is_empty', [0], false],
  ['not', [0], false],
  ['all', [], true],
  ['any', [null, ''], true],
  ['choose', [false, 1, true, 2, 3], 2],
  ['choose', [false, 1, 3], 3],
  ['as_list', ['a'], ['a']],
  ['pluck', [[ann, eve], 'pay.rate'], [2, null]],
  ['pluck', [[ann], 'toString'], [null]],
  ['pluck', ['[{"a": [7]}]', 'a[0]'], [7]],
  ['select', [[ann, bob, eve], { on: true, 'pay.rate': 2 }], [ann]],
  ['reject', [[ann, bob, eve], { on: true }], [bob]],
  ['first', [[1, 2, 3], 2], [1, 2]],
  ['last', [[1, 2, 3], 0], []],
  ['last', [[1, 2, 3], 5], [1, 2, 3]],
  ['flatten', [[1, [2, [3]]], 1], [1, 2, [3]]],
  ['compact', [[0, null, false]], [0, false]],
  ['compact', [{ a: null, b: '' }], { b: '' }],
  ['unique', [[1, '1', { a: 1, b: 2 }, { b: 2, a: 1 }, 1]], [1, '1', { a: 1, b: 2 }]],
  ['reverse', [[1, 2]], [2, 1]],
  ['sort', [[10, 9, 1]], [1, 9, 10]],
  ['sort', [['é', 'z', 'Z', 'a']], ['Z', 'a', 'z', 'é']],
  ['sort', [[eve, bob, ann], 'pay.rate'], [ann, bob, eve]],
  ['sum', [[1, '2.5', null]], 3.5],
  ['sum', [[ann, bob, eve], 'pay.rate'], 12],
  ['count', [ann], 3],
  ['keys', [eve], ['name', 'on']],
  ['values', [eve], ['eve', true]],
  ['pick', [ann, ['name', 'valueOf']], { name: 'ann' }],
  ['omit', [eve, 'on'], { name: 'eve' }],
  ['omit_prefixed', [{ '#a': 1, b: 2 }, '#'], { b: 2 }],
  ['merge', [eve, { on: false }], { name: 'eve', on: false }],
])('%s of %j gives what it should', (name, given, result) => {
  expect(call(name, given)).toEqual(result);
});

// biome-ignore format: one case a line
test.each<[FunctionName, Json[], string]>([
  ['greater_than', ['lots', 100], 'Cannot compare text with a number'],
  ['less_than', ['', 1], 'Cannot compare text with a number'],
  ['is_one_of', [1, 5], 'needs a list, and got a number'],
  ['starts_with', [['a'], 'a'], 'needs text, and got a list'],
  ['matches', ['a', '(a'], 'The pattern "(a" cannot be used'],
  ['pluck', [null, 'a'], 'needs a list, and got null'],
  ['first', [[], -1], 'a whole number'],
  ['sort', [[1, 'a']], 'values of one type'],
  ['sort', [[{}]], 'got an object'],
  ['sum', [['x']], 'needs numbers, and got text'],
  ['sum', [['1e9999', 1]], 'too many digits'],
  ['keys', [[]], 'needs an object, and got a list'],
])('%s refuses %j, saying why', (name, given, words) => {
  expect(() => call(name, given)).toThrow(BelayError);
  expect(() => call(name, given)).toThrow(words);
});

test('an argument that is not needed is not evaluated', () => {
  const trap = apply('fail', literal('trap'), literal('It was evaluated.'));
  expect(run(apply('all', literal(false), trap))).toBe(false);
  expect(run(apply('any', literal(true), trap))).toBe(true);
  expect(run(apply('choose', literal(true), literal(1), trap))).toBe(1);
});

test.each<[FunctionName, Json]>([
  ['merge', {}],
  ['pick', '__proto__'],
  ['omit', 'a'],
  ['compact', null],
])('%s keeps __proto__ as an ordinary field', (name, argument) => {
  const text = '{"__proto__":{"polluted":true}}';
  expect(JSON.stringify(call(name, [JSON.parse(text), argument]))).toBe(text);
});

test('JSON that nests too deeply to walk stays text', () => {
  expect(() => call('unique', ['['.repeat(50_000) + ']'.repeat(50_000)])).toThrow('needs a list, and got text');
});

test('a function from a later version fails the step, not the worker', () => {
  expect(() => run(JSON.parse('{"kind": "apply", "name": "toString", "arguments": []}'))).toThrow('Upgrade Belay');
});

test('unique keeps the first of the items that are equal', async () => {
  const item = fc.oneof(fc.nat(2), fc.dictionary(fc.constantFrom('a', 'b', '1'), fc.constantFrom(1, '1', null)));
  const property = fc.property(fc.array(item), (list) => {
    const firsts = list.filter((one, index) => list.findIndex((other) => jsonEquals(one, other)) === index);
    expect(call('unique', [list])).toEqual(firsts);
  });
  await fc.assert(property, { seed: 6 });
});
