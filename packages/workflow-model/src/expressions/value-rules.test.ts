import { expect, test } from 'vitest';
import type { Expression, FunctionName } from '../plan/expression.ts';
import type { Json } from '../values/json.ts';
import { literal } from './build.ts';
import { evaluate } from './evaluate.ts';

const [ID, NEXT] = ['9007199254740992', '9007199254740993'];
const FAILS = 'wrong_type';

function run(expression: Expression) {
  try {
    return evaluate(expression, { now: 0, maxTextLength: 100, lookup: () => `{"id":${NEXT}}`, variables: () => ({}) });
  } catch (error) {
    return error.code;
  }
}

// biome-ignore format: one case a line
test.each<[FunctionName, Json[], Json, Json]>([
  ['greater_than', [NEXT, ID], true, false],
  ['less_than', ['-1e999', 0], true, FAILS],
  ['greater_than', ['1.000000000000000001', 1], true, false],
  ['greater_than', ['2026-12-01T08:00:00-05:00', '2026-12-01T10:00:00Z'], true, false],
  ['at_least', ['2026-12-01T10:00:00.000Z', '2026-12-01 11:00+01'], true, true],
  ['at_most', ['2026-12-01T10:00:00Z', '2026-12-01T10:00:00.000Z'], true, false],
  ['greater_than', ['2026-12-01T10:00:00.0000001Z', '2026-12-01T10:00:00Z'], true, false],
  ['less_than', ['2026-12-01T00:30:00+0100', '2026-12-01'], true, false],
  ['less_than', ['20261201T100000Z', '2026-12-01T11:00:00Z'], true, false],
  ['less_than', ['2026-12-01T09:00', '2026-12-01 10:00'], true, false],
  ['less_than', ['2026-12-01T09:00', '2026-12-01T10:00Z'], FAILS, true],
  ['less_than', ['2026-02-31', '2026-03-01'], true, true],
  ['sort', [['10000000000000000000', NEXT, ID]], [ID, NEXT, '10000000000000000000'], ['10000000000000000000', ID, NEXT]],
  ['sort', [[NEXT, null, 5]], [5, NEXT, null], FAILS],
  ['sort', [['9', '10']], ['10', '9'], ['10', '9']],
  ['sort', [['', '2026-12-01T08:00-05:00', '2026-12-01T10:00Z']], ['2026-12-01T10:00Z', '2026-12-01T08:00-05:00', ''], ['', '2026-12-01T08:00-05:00', '2026-12-01T10:00Z']],
  ['sum', [[9007199254740991, 2]], NEXT, 2 ** 53],
  ['sum', [[NEXT, `-${ID}`, null]], 1, 0],
  ['sum', [[0.1, '0.2', -0.35]], -0.05, 0.1 + 0.2 - 0.35],
  ['sum', [['1e999999999', 1]], 'limit_exceeded', FAILS],
  ['pluck', [`[{"id":${NEXT}}]`, 'id'], [NEXT], [2 ** 53]],
  ['pluck', [[`{"id":${NEXT}}`], 'id'], [NEXT], [2 ** 53]],
  ['values', [`{"id":${NEXT}}`], [NEXT], [2 ** 53]],
  ['field', [`[${NEXT}]`, 0], NEXT, 2 ** 53],
])('%s of %j gives %j, and %j in a plan of version 0.1', (name, given, today, before) => {
  expect(run({ kind: 'function', name, arguments: given.map(literal) })).toEqual(today);
  expect(run({ kind: 'apply', name, arguments: given.map(literal) })).toEqual(before);
});

test('a path into JSON text keeps a long integer, and rounds it in a plan of version 0.1', () => {
  const reading = { root: { kind: 'input' }, path: ['id'], missing: 'error' } as const;
  expect([run({ kind: 'path', ...reading }), run({ kind: 'reference', ...reading })]).toEqual([NEXT, 2 ** 53]);
});
