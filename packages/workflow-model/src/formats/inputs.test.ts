import { assert, expect, test } from 'vitest';
import type { Json } from '../values/json.ts';
import { compileWorkflow } from './compile-workflow.ts';
import { checkInput } from './inputs.ts';

const compile = (inputs: string) =>
  compileWorkflow(`name: x\nnodes: [{id: a, mcp_server: s, tool: t}]\ninputs: ${inputs}`);

function check(inputs: string, input: Json | undefined) {
  const { plan } = compile(inputs);
  assert(plan);
  return checkInput(plan, input);
}

test.each<[string, Json | undefined, Json]>([
  ['{}', undefined, {}],
  ['{n: {type: integer, default: 1}}', { other: true }, { other: true, n: 1 }],
  ['{n: {type: integer, default: 1}}', { n: 0 }, { n: 0 }],
  ['{n: {type: Boolean, default: no}}', { n: null }, { n: false }],
  ['{n: {type: string, default: 1.10}}', {}, { n: '1.10' }],
  ['{n: {type: array, required: no}}', {}, {}],
])('the inputs %s accept %j', (inputs, given, input) => {
  expect(check(inputs, given)).toEqual({ ok: true, input });
});

test('every problem with an input is named', () => {
  expect(check('{constructor: , n: {type: integer}, s: {type: string}}', { n: 1.5, s: 1 })).toEqual({
    ok: false,
    problems: [
      'The input "constructor" is required.',
      'The input "n" must be a whole number, but is a fraction.',
      'The input "s" must be text, but is a number.',
    ],
  });
});

test('an input that is no mapping is refused', () => {
  expect(check('{}', [1]).ok).toBe(false);
});

test.each(['{n: {type: integer, default: many}}', '{n: {type: text}}', '{__proto__: {}}'])(
  'the declaration %s is an error',
  (inputs) => {
    expect(compile(inputs).errors).toMatchObject([{ code: 'bad_value', line: 3 }]);
  },
);
