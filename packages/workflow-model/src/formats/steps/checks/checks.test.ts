import { describe, expect, test } from 'vitest';
import { compileWorkflow } from '../../compile-workflow.ts';

/** Step N is on line N + 1. */
const compile = (steps: readonly string[], top = '') =>
  compileWorkflow(`steps:\n${steps.map((step) => `  - {${step}}\n`).join('')}name: x\n${top}`);

const CALL = 'type: call, service: s, method: m';
const END = 'id: z, type: end';
const route = (when: string) => [`id: a, type: router, routes: [{when: ${when}, then: z}]`, END];
const transform = (expression: string) => [`id: a, type: transform, input: input, expression: ${expression}`];
const shaped = (schema: string, path: string) => [
  `id: a, ${CALL}, output: {key: order, schema: ${schema}}, next: z`,
  `${END}, result: "$order.${path}"`,
];
const ORDER = '{properties: {total: {type: number}, lines: {type: array, items: {properties: {sku: {}}}}}}';

type Case = [what: string, steps: string[], code: string, path: string, words: string];

// biome-ignore format: one case a line
const ERRORS: Case[] = [
  ['an id that a nested step repeats', [`id: a, type: loop, over: [], do: [{id: a, type: start}]`], 'duplicate_id', 'steps[0].do[0].id', 'line 2'],
  ['a step named like the end', ['id: __FINISHED__, type: start'], 'reserved_id', 'steps[0].id', 'Rename'],
  ['an unknown type', ['id: a, type: asign, set: {x: 1}, next: z', `${END}, result: $x`], 'unknown_type', 'steps[0].type', '"assign"?'],
  ['a step with no type', ['id: a'], 'missing_key', 'steps[0].type', 'The types are'],
  ['a missing field', ['id: a, type: call, service: s, output: x, next: z', `${END}, result: $x`], 'missing_key', 'steps[0].method', 'required'],
  ['an unknown jump target', ['id: a, type: start, next: finnish', 'id: finish, type: end'], 'unknown_step', 'steps[0].next', '"finish"?'],
  ['a jump into a loop', ['id: a, type: start, next: c', 'id: b, type: loop, over: [], do: [{id: c, type: start}]'], 'bad_jump', 'steps[0].next', 'inside "b"'],
  ['a jump to another branch', ['id: a, type: parallel, branches: [{id: b, type: start, next: c}, {id: c, type: start}]'], 'bad_jump', 'steps[0].branches[0].next', 'another branch'],
  ['an unknown operator', route('{field: input.a, op: start_with, value: a}'), 'bad_value', 'steps[0].routes[0].when.op', '"starts_with"?'],
  ['a comparison with no value', route('{field: input.a}'), 'missing_key', 'steps[0].routes[0].when', 'truthy'],
  ['a condition that is not an expression', route('"$input.a > 1"'), 'bad_expression', 'steps[0].routes[0].when', 'without "$"'],
  ['a condition of two forms', route('{field: input.a, not: {}}'), 'bad_value', 'steps[0].routes[0].when', 'field and not'],
  ['a bad pattern', route('{all: [{field: input.a, op: matches, value: "(a"}]}'), 'bad_pattern', 'steps[0].routes[0].when.all[0].value', 'RE2'],
  ['a list to be greater than', route('{field: input.a, op: gt, value: [1]}'), 'bad_value', 'steps[0].routes[0].when.value', 'a number'],
  ['an unknown operation', transform('{unique: true}'), 'unknown_operation', 'steps[0].expression.unique', '"uniq"?'],
  ['an operation with no argument', transform('{pluck: true}'), 'bad_value', 'steps[0].expression.pluck', 'a path'],
  ['an operation with a bad argument', transform('{first: many}'), 'bad_value', 'steps[0].expression.first', 'a number'],
  ['a variable that nothing sets', ['id: a, type: assign, set: {total: 1, b: [$totl]}'], 'unset_variable', 'steps[0].set.b[0]', '"total"?'],
  ["a loop's item after the loop", ['id: a, type: loop, over: [], do: [{id: b, type: start}], next: z', `${END}, result: $item`], 'unset_variable', 'steps[1].result', 'only inside the loop "a"'],
  ["a step's id as a variable", [`id: a, ${CALL}, next: z`, `${END}, result: $a`], 'unset_variable', 'steps[1].result', 'output: a'],
  ['a variable named input', [`id: a, ${CALL}, output: input`], 'reserved_name', 'steps[0].output', 'Rename'],
  ['an output with a dollar sign', [`id: a, ${CALL}, output: $x`], 'bad_name', 'steps[0].output', 'Write "x"'],
  ['a field outside the schema', shaped(ORDER, 'totl'), 'unknown_field', 'steps[1].result', '"total"?'],
  ["a field outside an item's schema", shaped(ORDER, 'lines.0.price'), 'unknown_field', 'steps[1].result', 'sku'],
  ['a field of a list', shaped(ORDER, 'lines.sku'), 'unknown_field', 'steps[1].result', 'by number'],
  ['a field of a number', shaped(ORDER, 'total.cents'), 'unknown_field', 'steps[1].result', 'no fields'],
  ['a schema that cannot be used', shaped('{type: objekt}', 'a'), 'bad_schema', 'steps[0].output.schema', 'objekt'],
  ['a wait for more branches than there are', ['id: a, type: parallel, wait: 2, branches: [{id: b, type: start}]'], 'bad_value', 'steps[0].wait', 'only 1'],
  ['a loop with no body', ['id: a, type: loop, over: []'], 'no_steps', 'steps[0].do', 'no steps'],
  ['a loop of neither kind', ['id: a, type: loop, do: [{id: b, type: start}]'], 'bad_loop', 'steps[0]', 'neither'],
  ['a loop over plain text', ['id: a, type: loop, over: input.items, do: [{id: b, type: start}]'], 'bad_value', 'steps[0].over', '$input.items'],
  ['arguments in a list', [`id: a, ${CALL}, input: [1]`], 'bad_value', 'steps[0].input', 'mapping'],
  ['a sleep with no length', ['id: a, type: sleep'], 'bad_sleep', 'steps[0]', 'neither'],
  ['a duration that is none', ['id: a, type: sleep, duration: soon'], 'bad_value', 'steps[0].duration', 'duration'],
  ['a time with no zone', ['id: a, type: sleep, until: 2030-01-01T09:00'], 'bad_value', 'steps[0].until', 'zone'],
  ['the draft dialect, by its config', ['id: a, type: start, next: q', 'id: b, type: assign, config: {a: 1}'], 'draft_dialect', 'steps[1].config', 'draft dialect'],
  ['the draft dialect, by its paths', [`${END}, result: [$.ctx.a, $nothing]`], 'draft_dialect', 'steps[0].result[0]', 'draft dialect'],
];

// biome-ignore format: one case a line
const WARNINGS: Case[] = [
  ['a step that nothing leads to', ['id: a, type: start', 'id: b, type: loop, over: [], do: [{id: c, type: start}]'], 'unreachable_step', 'steps[1].id', '"next"'],
  ['an output that a failure skips', [`id: a, ${CALL}, output: x, on_error: z, next: z`, `${END}, result: [$x, $x]`], 'maybe_unset', 'steps[1].result[0]', '"x"'],
  ['a variable that is set only later', ['id: a, type: assign, set: {x: $y, y: 1}'], 'maybe_unset', 'steps[0].set.x', '"y"'],
  ['what only a loop sets', [`id: a, type: loop, over: $input.l, do: [{id: b, ${CALL}, output: x}], next: z`, `${END}, result: $x`], 'maybe_unset', 'steps[1].result', '"x"'],
  ['what a losing branch sets', [`id: a, type: parallel, wait: any, branches: [{id: b, ${CALL}, output: x}, {id: c, ${CALL}}], next: z`, `${END}, result: $x`], 'maybe_unset', 'steps[1].result', '"x"'],
  ['what another branch sets', [`id: a, type: parallel, branches: [{id: b, ${CALL}, output: x}, {id: c, ${CALL}, input: $x}]`], 'maybe_unset', 'steps[0].branches[1].input', '"x"'],
  ['break_loop outside a while loop', ['id: a, type: assign, set: {break_loop: true}'], 'no_effect', 'steps[0].set.break_loop', 'while'],
  ['a value for a test that takes none', route('{field: input.a, op: exists, value: false}'), 'no_effect', 'steps[0].routes[0].when.value', '"not"'],
  ["another format's reference", [`${END}, result: "\${input.a}"`], 'foreign_reference', 'steps[0].result', '$input.name'],
  ['an unknown key', [`id: a, ${CALL}, retrys: 1`], 'unknown_key', 'steps[0].retrys', '"retries"?'],
];

describe.each([
  ['errors', ERRORS],
  ['warnings', WARNINGS],
] as const)('%s', (severity, cases) => {
  test.each(cases)('%s gives exactly one, in its place', (_, steps, code, path, words) => {
    const compiled = compile(steps);
    const found = compiled[severity];
    expect(found).toMatchObject([{ code, path, line: Number(path.charAt('steps['.length)) + 2 }]);
    expect(`${found[0]?.message} ${found[0]?.hint}`).toContain(words);
    expect(compiled.plan === null).toBe(severity === 'errors');
  });
});

// biome-ignore format: one case a line
test.each([
  ['what every branch together sets', [`id: a, type: parallel, branches: [{id: b, ${CALL}, output: x}, {id: c, ${CALL}}, {id: d, ${CALL}, output: y}], next: z`, `${END}, result: [$x, $y]`]],
  ['a test of whether a variable is set', [`id: a, ${CALL}, output: x, on_error: b, next: b`, 'id: b, type: router, routes: [{when: {field: x, op: exists}, then: a}]']],
  ['$_last_error where a failure leads', [`id: a, ${CALL}, on_error: z`, `${END}, result: $_last_error.message`]],
  ['a path inside the schema', shaped(ORDER, 'lines.0.sku.anything')],
  ['a path that an open schema allows', shaped('{properties: {}, additionalProperties: true}', 'a.b')],
  ['a path that another setter may give', ['id: b, type: assign, set: {order: {}}, next: a', ...shaped(ORDER, 'other')]],
])('%s is no problem', (_, steps) => {
  expect(compile(steps)).toMatchObject({ errors: [], warnings: [] });
});

test('an undeclared input is a warning only where inputs are declared', () => {
  const steps = [`${END}, result: $input.nmae`];
  expect(compile(steps).warnings).toEqual([]);
  expect(compile(steps, 'inputs: {name: {}}').warnings).toMatchObject([
    { code: 'undeclared_input', hint: 'Did you mean "name"?' },
  ]);
});

test('all problems are reported at once', () => {
  const { errors } = compile(['id: a, type: wat, next: nowhere', `id: a, ${CALL}, retries: -1`, `${END}, result: $x`]);
  expect(errors.map(({ code }) => code)).toEqual([
    'unknown_type',
    'unknown_step',
    'duplicate_id',
    'bad_value',
    'unset_variable',
  ]);
});

test('past 1,000 different patterns, one warning says that the rest are not checked', () => {
  const tests = Array.from({ length: 1002 }, (_, index) => `{field: input.a, op: matches, value: a${index}}`);
  expect(compile(route(`{any: [${tests.join()}]}`))).toMatchObject({ errors: [], warnings: [{ code: 'not_checked' }] });
});
