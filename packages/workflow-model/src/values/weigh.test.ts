import { expect, test } from 'vitest';
import type { Json } from './json.ts';
import { DEEPEST_VALUE, weigh } from './weigh.ts';

function nest(levels: number, wrap: (inner: Json) => Json, start: Json = 1): Json {
  return Array.from({ length: levels }).reduce<Json>(wrap, start);
}

test('a value weighs about as much as its JSON text', () => {
  const value = { list: Array.from({ length: 100 }, () => ({ name: 'some text', done: true })) };
  expect(weigh(value) / JSON.stringify(value).length).toBeCloseTo(1, 0);
});

test('a value that doubles itself is weighed without being walked in full', () => {
  expect(weigh(nest(60, (inner) => [inner, inner]))).toBeGreaterThan(2 ** 60);
});

test('a value that nests too deeply is infinitely heavy, even if part of it was weighed before', () => {
  const deepest = nest(DEEPEST_VALUE, (inner) => [inner]);
  expect(weigh(deepest)).toBeLessThan(1000);
  expect(weigh([deepest])).toBe(Number.POSITIVE_INFINITY);
  expect(weigh(nest(100_000, (inner) => [inner]))).toBe(Number.POSITIVE_INFINITY);
});
