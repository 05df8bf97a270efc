import { expect, test } from 'vitest';
import type { Json } from '../values/json.ts';
import { followPath } from './follow-path.ts';

const number = { type: 'number' };
const object = (properties: Json, more = {}) => ({ type: 'object', properties, ...more });
const tree = {
  $ref: '#/$defs/tree',
  $defs: { tree: object({ n: number, kids: { type: 'array', items: { $ref: '#' } } }) },
};
const either = { oneOf: [object({ a: number }), object({ b: number }), { type: 'null' }] };
const doubling = Object.fromEntries(
  Array.from({ length: 60 }, (_, n) => [n, { anyOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] }]),
);

test.each<[string, Json, string, string]>([
  ['a listed field', object({ a: number }), 'a', 'found'],
  ['an unlisted field', object({ a: number }), 'b', 'stray'],
  ['an inherited name', object({ a: number }), 'constructor', 'stray'],
  ['a field of a number', object({ a: number }), 'a.b', 'stray'],
  ['a field of text, which may hold JSON', object({ a: { type: 'string' } }), 'a.b', 'open'],
  ['a field of an open object', object({ a: number }, { additionalProperties: true }), 'b.c', 'open'],
  ['a field of an object that lists none', { type: 'object' }, 'b', 'open'],
  ['a field that a pattern may allow', object({}, { patternProperties: { '^x': number } }), 'xa', 'open'],
  ['a field that a condition may add', object({}, { if: {} }), 'a', 'open'],
  ["a field of a record's value", { additionalProperties: object({ a: number }) }, 'any.a', 'found'],
  ["a slip in a record's value", { additionalProperties: object({ a: number }) }, 'any.b', 'stray'],
  ['a field deep in a recursive schema', tree, 'kids.0.kids.3.n', 'found'],
  ['a slip deep in a recursive schema', tree, 'kids.0.kids.3.m', 'stray'],
  ['a name for an index', tree, 'kids.n', 'stray'],
  ['a field of one alternative', either, 'b', 'found'],
  ['a field of no alternative', either, 'c', 'stray'],
  ['a field that an open alternative allows', { anyOf: [object({ a: number }), {}] }, 'a.b', 'open'],
  ['a field of one part of allOf', { allOf: [object({ a: number }), object({ b: number })] }, 'b', 'found'],
  ['a field of no part of allOf', { allOf: [object({ a: number }), object({ b: number })] }, 'c', 'stray'],
  ['a place in a tuple', { prefixItems: [number, object({ a: number })] }, '1.a', 'found'],
  ['a reference to itself', { $ref: '#' }, 'a', 'open'],
  ['a reference to another document', { $ref: 'other.json#/a' }, 'a', 'open'],
  ['alternatives that double sixty times', { $ref: '#/$defs/0', $defs: doubling }, 'a', 'open'],
])('%s', (_, schema, path, kind) => {
  expect(followPath(schema, path.split('.')).kind).toBe(kind);
});
