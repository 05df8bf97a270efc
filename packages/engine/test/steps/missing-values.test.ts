import { compileWorkflow } from '@belay/workflow-model';
import { describe, expect, test } from 'vitest';
import { start } from '../world.ts';
import { CALL, runSteps } from './run-steps.ts';

const warningsOf = (world) => world.recorded('step_warned').map(({ id, message }) => `${id}: ${message}`);
const routed = (when, input, top = '') =>
  runSteps(
    `
  - {id: pick, type: router, routes: [{when: ${when}, then: match}], default: other}
  - {id: match, type: end, result: true}
  - {id: other, type: end, result: false}${top}`,
    input,
  );

describe('a refund whose condition has the typo order.totl', () => {
  const refund = (output) => `
  - {id: lookup, ${CALL}, output: ${output}, next: size}
  - {id: size, type: router, routes: [{when: {field: order.totl, op: gt, value: 500}, then: review}], default: pay}
  - {id: review, type: approval, prompt: Refund?, next: pay}
  - {id: pay, ${CALL}}`;

  test('fails, and pays nothing', () => {
    const world = runSteps(refund('order'));
    world.finish('lookup', { id: 7, total: 2500 });
    const message = 'order has no field "totl": its fields are id, total. Did you mean "total"?';
    expect(world.error).toEqual({ code: 'missing_value', step: 'size', message });
    expect(world.sent).toHaveLength(1);
  });

  test('is refused where the schema is known', () => {
    const steps = refund('{key: order, schema: {properties: {total: {type: number}}}}');
    expect(() => runSteps(steps)).toThrow('"order.totl" is outside the schema');
  });

  test('replays as it first ran under a plan that an earlier version compiled', () => {
    const stored = JSON.stringify(compileWorkflow(`name: Old\nsteps:${refund('order')}`).plan)
      .replaceAll('"missing":"fail"', '"missing":"null"')
      .replaceAll(',"onMissing":"fail"', '');
    const world = start(JSON.parse(stored), { semantics: 2 });
    world.finish('lookup', { total: 2500 });
    expect([world.inFlight, warningsOf(world)]).toEqual([['pay'], []]);
  });
});

test.each([
  `${CALL}, input: {n: $input.o.totl}`,
  `${CALL}, input: $input.o.totl`,
  'type: workflow, workflow_id: w, input: {n: [$input.o.totl]}',
  'type: file_search, query: $input.o.totl',
  'type: a2a, agent: peer, message: "Pay $input.o.totl"',
  'type: assign, set: {n: "Pay $input.o.totl now"}',
  'type: assign, set: {n: $input.list.1}',
  'type: assign, set: {n: $input.list.total}',
  'type: assign, set: {n: $input.json.totl}',
  'type: assign, set: {n: $input.undeclared}',
  'type: router, routes: [{when: {field: input.o.totl, op: neq, value: 1}, then: s}]',
  'type: router, routes: [{when: {field: input.o.totl, op: not_in, value: [1]}, then: s}]',
  'type: router, routes: [{when: {field: input.o.total, value: $input.o.totl}, then: s}]',
  'type: loop, over: $input.o.totl, do: [{id: b, type: start}]',
  'type: loop, over: $input.list, do: [{id: b, type: assign, set: {n: $item.totl}}]',
  'type: loop, while: {field: input.o.totl, value: 1}, do: [{id: b, type: start}]',
  'type: approval, prompt: "Pay $input.o.totl?"',
  'type: approval, prompt: Pay?, approvers: [ada, $input.o.totl]',
  'type: halt, data: $input.o.totl',
  'type: sleep, duration: $input.o.totl',
  'type: guardrail, content: "Say $input.o.totl", checks: [pii]',
  'type: agent, agent_id: a, prompt: "Say $input.o.totl"',
  'type: transform, input: input.o.totl, expression: {count: true}',
])('{%s} fails as missing_value before it sends or asks anything', (fields) => {
  const input = { o: { total: 1 }, list: [{ total: 1 }], json: '{"total": 1}' };
  const world = runSteps(` [{id: s, ${fields}}]\nagents: {a: {}}`, input);
  expect([world.error?.code, world.sent, world.openItems]).toEqual(['missing_value', [], []]);
});

test.each([
  ['exists', false],
  ['empty', true],
  ['truthy', false],
  ['falsy', true],
])('the test %s takes a missing field for null', (op, holds) => {
  const world = routed(`{field: input.o.gone, op: ${op}}`, { o: {} });
  expect([world.output, warningsOf(world)]).toEqual([holds, []]);
});

test('exists guards the tests after it', () => {
  const when = '{all: [{field: input.n, op: exists}, {field: input.n, op: gt, value: 1}]}';
  expect([{}, { n: 2 }].map((input) => routed(when, input).output)).toEqual([false, true]);
});

test("an end step's result has null for what is missing, and one warning that names it all", () => {
  const world = runSteps(' [{id: z, type: end, result: [$input.o.a, "<$input.o.b>"]}]', { o: { c: 1 } });
  expect(world.output).toEqual([null, '<>']);
  expect(warningsOf(world)).toEqual([expect.stringMatching(/^z: input.o.a was read as null.*fields are c.*input.o.b/)]);
});

test('an optional input and an unset variable are null, and so are their fields', () => {
  const steps = `
  - {id: a, type: assign, set: {x: [$input.opt, $input.opt.deep, $later, $later.deep, "<$input.opt>"]}}
  - {id: b, type: assign, set: {later: 1}}
inputs: {opt: {required: false}}`;
  const world = runSteps(steps);
  expect([world.output, warningsOf(world)]).toEqual([{ x: [null, null, null, null, '<>'] }, []]);
  expect(runSteps(steps, { opt: {} }).error?.code).toBe('missing_value');
});

test("the fields that Belay gives only sometimes are null, such as an approval's comment", () => {
  const world = runSteps(`
  - {id: ask, type: approval, prompt: Go?, output: answer, next: screen}
  - {id: screen, type: guardrail, content: Hi, checks: [pii], output: verdict, next: stop}
  - {id: stop, type: fail, on_error: note}
  - {id: note, type: assign, set: {x: [$answer.comment, $verdict.reason, $_last_error.outcome]}}`);
  world.answer('ask', { approved: true });
  expect(world.output).toMatchObject({ x: [null, null, null] });
});

test('a field of plain text is null, with a warning that stays on the call', () => {
  const world = runSteps(` [{id: s, ${CALL}, input: {n: $input.text.n}}]`, { text: 'Sorry.' });
  expect(world.recorded('step_warned')).toMatchObject([
    { id: 's', message: expect.stringContaining('it is plain text'), isAboutResult: true },
  ]);
});

test.each(['gt', 'gte', 'lt', 'lte'])('%s against null fails as wrong_type, on either side', (op) => {
  for (const when of [`{field: input.opt, op: ${op}, value: 1}`, `{field: input.n, op: ${op}, value: $input.opt}`]) {
    const { error } = routed(when, { n: 1 }, '\ninputs: {n: {}, opt: {required: false}}');
    expect(error).toMatchObject({ code: 'wrong_type', message: expect.stringContaining('input.opt is null') });
  }
});

test.each([
  ['value: 5', '5'],
  ['value: true', 'true'],
  ['op: in, value: ["5"]', 5],
  ['op: contains, value: 5', ['5']],
])('{%s} does not hold for %j, and warns that only the types differ', (condition, x) => {
  const world = routed(`{field: input.x, ${condition}}`, { x });
  expect([world.output, warningsOf(world)]).toEqual([false, [expect.stringContaining('written alike')]]);
});

describe('a transform', () => {
  const input = { rows: [{ id: 'a', n: 2, off: 1 }, { id: 'b', n: null }, null], none: [], plain: [1, 2] };
  const transformed = (from, expression) =>
    runSteps(` [{id: t, type: transform, input: ${from}, expression: {${expression}}, output: out}]`, input);

  test.each(['sum: X', 'sort: X', 'map: X', 'pluck: X', 'select: {X: 1}', 'reject: {X: 1}'])(
    '{%s} fails whether all items lack the field or only one does',
    (operation) => {
      const errors = ['nn', 'off'].map((field) => transformed('input.rows', operation.replace('X', field)).error);
      expect(errors).toMatchObject([
        { code: 'missing_value', message: expect.stringContaining('Item 0 has no field "nn": its fields are id, n') },
        { code: 'missing_value', message: expect.stringMatching(/Item 1 has no field "off".*reject: \{off: null\}/) },
      ]);
    },
  );

  test.each([
    ['input.plain', 'sum: n'],
    ['input.rows.0', 'pick: [id, nn]'],
  ])('of %s by {%s} fails', (from, expression) => {
    expect(transformed(from, expression).error?.code).toBe('missing_value');
  });

  test.each([
    ['input.rows', 'sum: n', 2, 0],
    ['input.none', 'sum: anything', 0, 0],
    ['input.rows', 'reject: {off: null}, sum: off', 1, 0],
    ['input.rows', 'select: {id: a, off: 1}, count: true', 1, 0],
    ['input.rows', 'reject: {of: null}, sum: off', 0, 1],
    ['input.rows.1', 'omit: [n, di]', { id: 'b' }, 1],
    ['input', 'pick: [none, other]', { none: [] }, 1],
  ])('of %s by {%s} gives %j, with %i warnings', (from, expression, out, warnings) => {
    const world = transformed(from, expression);
    expect([world.output, warningsOf(world).length]).toEqual([{ out }, warnings]);
  });
});

test.each([
  ['type: transform, input: order.lines, expression: {sort: amount, sum: amout}', 'order.lines.0.amout'],
  ['type: transform, input: order.lines, expression: {select: {amout: 1}}', 'order.lines.0.amout'],
  ['type: loop, over: $order.lines, do: [{id: b, type: assign, set: {n: $item.amout}}]', 'order.lines.0.amout'],
  ['type: assign, set: {n: $input.amout}', 'amout'],
])('the typo in {%s} is a warning, and an error under strict', (fields, path) => {
  const schema = '{properties: {lines: {items: {properties: {amount: {type: number}}}}}}';
  const source = `name: T\ninputs: {amount: {}}\nsteps:
  - {id: a, ${CALL}, output: {key: order, schema: ${schema}}, next: s}
  - {id: s, ${fields}}`;
  const found = [{ message: expect.stringContaining(path), hint: 'Did you mean "amount"?' }];
  expect(compileWorkflow(source)).toMatchObject({ errors: [], warnings: found });
  expect(compileWorkflow(source, { strict: true })).toMatchObject({ errors: found, warnings: [] });
});
