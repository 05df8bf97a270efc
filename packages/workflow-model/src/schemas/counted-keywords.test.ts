import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { withinWork } from '../values/work.ts';
import { schemaFault, schemaProblems } from './check-value.ts';

const times = (length, make) => Array.from({ length }, (_, n) => make(n));

/** Each of forty levels refers twice to the next. */
function doubling(keyword, last) {
  const levels = times(40, (n) => [`d${n}`, { [keyword]: times(2, () => ({ $ref: `#/$defs/d${n + 1}` })) }]);
  return { $ref: '#/$defs/d0', $defs: { ...Object.fromEntries(levels), d40: last } };
}

// biome-ignore format: one case a line
test.each([
  ['anyOf that doubles', doubling('anyOf', { type: 'string' }), 1],
  ['allOf that doubles', doubling('allOf', { type: 'number' }), 1],
  ['oneOf that doubles, with a long number', doubling('oneOf', { minimum: 1 }), '9007199254740993'],
  ['recursion that doubles with the value', { allOf: times(2, () => ({ items: { $ref: '#' } })) }, JSON.parse('['.repeat(60) + ']'.repeat(60))],
  ['many passes over a long list', { allOf: times(100, () => ({ items: { type: 'number' } })) }, times(100_000, (n) => n)],
  ['many passes over a long text', { allOf: times(200, () => ({ minLength: 1 })) }, 'x'.repeat(2e5)],
  ['a large pattern on a long text', { pattern: '[ab]{1000}[ab]{1000}c' }, 'a'.repeat(1e6)],
  ['errors that pile up', { contains: { $ref: '#/$defs/text' }, $defs: { text: { type: 'string' } } }, times(200_000, (n) => n)],
])('a check that would hold up the process is stopped: %s', (_, schema, value) => {
  expect(schemaProblems(schema, value, 'answer')).toEqual([
    'checking answer against the schema takes too much work. Simplify the schema',
  ]);
});

test('a large value passes an ordinary schema', () => {
  const kind = (n) => ({ properties: { kind: { const: n }, code: { enum: times(200, String) } }, required: ['kind'] });
  const row = { type: 'object', anyOf: times(5, kind), properties: { at: { pattern: z.regexes.datetime({}).source } } };
  const schema = { type: 'array', uniqueItems: true, items: { $ref: '#/$defs/row' }, $defs: { row } };
  const rows = times(50_000, (id) => ({ id, kind: id % 5, code: '199', at: '2026-01-31T12:00:00Z' }));
  expect(schemaProblems(schema, rows, 'result')).toEqual([]);
});

// biome-ignore format: one case a line
test.each([[[1, '1', [1], { a: 1 }, null, 'null']], [[{ a: 1, b: 2 }, 0, { b: 2, a: 1 }]], [[1, 2, 1, 2, 1, 3]], [[[], {}, []]]])(
  'uniqueItems says of %j what Ajv says',
  (value) => {
    const validate = new Ajv2020({ strict: false }).compile({ uniqueItems: true });
    const expected = validate(value) ? [] : [`list ${validate.errors[0].message}`];
    expect(schemaProblems({ uniqueItems: true }, value, 'list')).toEqual(expected);
  },
);

test('a schema that is too large to compile is refused', () => {
  expect(schemaFault({ anyOf: times(10_001, () => ({ type: 'string' })) })).toContain('more than 10000 keywords');
  expect(schemaFault({ pattern: 'a{1000}'.repeat(2000) })).toContain('repeat too much');
});

test("a schema is not remembered as faulty when it was the caller's allowance that ran out", () => {
  const schema = { title: 'Checked only here', minLength: 3 };
  expect(withinWork(10, () => schemaFault(schema))).toBeUndefined();
  expect(schemaFault(schema)).toBeUndefined();
});
