import { expect, test } from 'vitest';
import { compileWorkflow } from '../compile-workflow.ts';

const compile = (step: string) => compileWorkflow(`name: x\nsteps:\n  - { id: a, ${step} }`);
const meaning = (step: string) => JSON.stringify(compile(step).plan?.root);

test.each([
  ['type: assign, set: {}, output: { key: o, schema: }', 'type: assign, set: {}, output: { key: o }'],
  ['type: file_search, query: q, files: [2024]', 'type: file_search, query: q, files: ["2024"]'],
  ['type: a2a, agent: b, message: hi, input: ', 'type: a2a, agent: b, message: hi'],
  ['type: guardrail, checks: pii, input: x, content: ', 'type: guardrail, checks: [pii], input: x'],
  ['type: guardrail, checks: pii, content: x, input: ', 'type: guardrail, checks: [pii], content: x'],
])('{%s} loads like its clean form', (typed, clean) => {
  expect(compile(typed)).toMatchObject({ errors: [], warnings: [] });
  expect(meaning(typed)).toBe(meaning(clean));
});

test.each([
  ['type: assign, set: {}, output: { schema: {} }', 'missing_key', 'steps[0].output.key'],
  ['type: assign, set: {}, output: [o]', 'bad_value', 'steps[0].output'],
  ['type: a2a, agent: b, input: ', 'missing_key', 'steps[0]'],
])('{%s} is refused where it is wrong', (step, code, path) => {
  expect(compile(step).errors).toMatchObject([{ code, path }]);
});

test('a word in full-width letters gets its plain form suggested', () => {
  expect(compile('type: ｅｎｄ').errors).toMatchObject([{ code: 'unknown_type', hint: 'Did you mean "end"?' }]);
});
