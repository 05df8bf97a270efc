import { expect, test } from 'vitest';
import type { Expression, Reference } from '../plan/expression.ts';
import { evaluate, type Scope } from './evaluate.ts';

const result = { n: 1, list: [{ a: null }], json: '{"b": [true]}', trap: '${env:SECRET}' };
const scope: Scope = { now: 0, maxTextLength: 40, lookup: () => result };

function read(path: string, missing: Reference['missing'] = 'error'): Expression {
  return { kind: 'reference', root: { kind: 'node', id: 'a' }, path: path.split('.'), missing };
}

const text = (...parts: Expression[]): Expression => ({ kind: 'text', parts });

test.each<[string, Expression, unknown]>([
  ['a reference keeps its type', read('n'), 1],
  ['a list is indexed by number', read('list.0.a'), null],
  ['a path reads into text that holds JSON', read('json.b.0'), true],
  ['text goes in bare and other values as JSON', text(read('trap'), read('list')), '${env:SECRET}[{"a":null}]'],
  ['what may be missing is null', read('nope', 'null'), null],
  ['what may be missing is empty inside text', text(read('nope', 'null'), read('n')), '1'],
  ['the time comes from the scope', { kind: 'now' }, '1970-01-01T00:00:00.000Z'],
])('%s', (_, expression, value) => {
  expect(evaluate(expression, scope)).toEqual(value);
});

test.each([
  ['constructor', 'its fields are n, list, json, trap'],
  ['list.length', 'it is a list of 1'],
  ['n.x', 'a.n has no field "x"'],
])('the missing field %s fails, saying what is there', (path, words) => {
  expect(() => evaluate(read(path), scope)).toThrow(words);
});

test('text that grows past its limit fails, naming the setting', () => {
  expect(() => evaluate(text(read('json'), read('json'), read('json'), read('json')), scope)).toThrow(
    'limits.result_size',
  );
});
