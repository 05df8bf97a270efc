import { compileWorkflow, fillEnvSlots } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { asking, finish, runGuide, runJob } from '../guides/run-guide.ts';
import { start } from '../world.ts';
import { CALL, runSteps } from './run-steps.ts';

test('expressions give values, lists, arguments and conditions in steps', () => {
  const run = runSteps(
    `
  - { id: a, type: assign, set: { n: 0, total: "\${{ sum(input.prices) }}" }, next: count }
  - { id: count, type: loop, while: n < 3, do: [{ id: up, type: assign, set: { n: "\${{ n + 1 }}" } }], next: each }
  - id: each
    type: loop
    over: \${{ input.prices.filter(x, x > 0.1) }}
    do: [{ id: pay, ${CALL}, input: "\${{ {'sum': item * n} }}" }]
    next: pick
  - { id: pick, type: router, routes: [{ when: { all: ["\${{ total == 0.3 }}", input.note == null] }, then: z }] }
  - { id: z, type: end, result: "$n \${{ '$n' }} $\${{ n }} \${{ input.text }}" }
inputs: { prices: {}, text: {}, note: { required: false } }`,
    { prices: [0.1, 0.2], text: '${{ 1 + 1 }}' },
  );
  expect(run.sent[0].arguments).toEqual({ sum: 0.6 });
  run.finish(run.inFlight[0]);
  expect(run.output).toBe('3 $n ${{ n }} ${{ 1 + 1 }}');
});

test('a misspelt field in a condition fails the router, and takes no route', () => {
  const run = runSteps(
    `
  - { id: pick, type: router, routes: [{ when: input.order.totl > 100, then: ask }], default: pay }
  - { id: ask, type: end }
  - { id: pay, ${CALL} }`,
    { order: { total: 2500 } },
  );
  expect(run.error).toMatchObject({
    step: 'pick',
    code: 'expression_error',
    message: expect.stringContaining('"total"'),
  });
  expect(run.sent).toEqual([]);
});

test('a field that Belay sets only sometimes is null in an expression, as it is in a reference', () => {
  const reading = (value) =>
    runSteps(`
  - { id: f, type: fail, code: too_late, message: "\${{ 2 * 20 }} days", on_error: z }
  - { id: z, type: end, result: "\${{ ${value} }}" }`);
  expect(reading('[_last_error.message, _last_error.outcome, has(_last_error.outcome)]').output).toEqual([
    '40 days',
    null,
    false,
  ]);
  expect(reading('_last_error.outcom').error.code).toBe('expression_error');
});

test.each([
  (pattern) => `type: router, routes: [{ when: { field: input.text, op: matches, value: "${pattern}" }, then: z }]`,
  (pattern) => `type: guardrail, content: $input.text, checks: [{ type: regex, pattern: "${pattern}" }], next: z`,
])('a wide pattern is refused a long text, and a plain one is not (%#)', (step) => {
  const matching = (pattern) =>
    runSteps(`\n  - { id: a, ${step(pattern)} }\n  - { id: z, type: end }`, { text: 'a'.repeat(200_000) });
  expect(matching('(a{1,30}){1,30}[bc]').error).toMatchObject({ step: 'a', code: 'limit_exceeded' });
  expect(matching('a+').error?.code).not.toBe('limit_exceeded');
});

test('a sleep takes a duration, and now is the time of the event', () => {
  const run = runSteps(`
  - { id: nap, type: sleep, duration: "\${{ duration('1h') * 1.5 }}", next: z }
  - { id: z, type: end, result: "\${{ now }}" }`);
  run.pass(90 * 60_000);
  expect(run.output).toBe('2030-01-01T01:30:00.000Z');
});

test('run is what the run was started with, unless a variable has that name', () => {
  const launch = {
    job: null,
    judge: 'human',
    run: { id: 'r1', workflow_id: 'w', started_by: 'ann', context_id: null },
  };
  const steps = `
  - { id: a, type: assign, set: { by: "\${{ run.started_by }}", run: 1, next: "\${{ run + 1 }}" } }`;
  expect(runSteps(steps, {}, { launch }).output).toEqual({ by: 'ann', run: 1, next: 2 });
});

test("a step's expressions share one allowance, and its error handler has its own", () => {
  const costly = Array.from({ length: 30 }, (_, index) => `v${index}: "\${{ size(range(100000)) }}"`);
  const run = runSteps(`
  - { id: a, type: assign, set: { ${costly.join(', ')} }, on_error: z }
  - { id: z, type: end, result: "\${{ _last_error.class }}" }`);
  expect(run.output).toBe('expression_error');
});

test('the engine gives way between steps whose expressions are costly', () => {
  const run = runSteps(
    `
  - { id: a, type: assign, set: { n: "\${{ size(range(300000)) }}" }, next: z }
  - { id: z, type: end, result: $n }`,
    {},
    { manual: ['continue'] },
  );
  expect(run.status).toBe('running');
  run.post({ type: 'continued' });
  expect(run.output).toBe(300_000);
});

test("a graph's expression reads its ancestors, and what it gives is never taken for an environment variable", () => {
  const params = { sum: '${{ nodes["get-it"].total / 2 }}', key: '${env:A} ${{ "$" + "{env:B}" }}' };
  const nodes = [
    { id: 'get-it', mcp_server: 's', tool: 'get' },
    { id: 'pay', mcp_server: 's', tool: 'pay', params },
  ];
  const { plan } = compileWorkflow(JSON.stringify({ name: 'G', nodes, edges: [{ source: 'get-it', target: 'pay' }] }));
  const run = start(plan);
  run.finish('get-it', { total: 7 });
  const { arguments: values, envSlots } = run.sent[1];
  expect(plan.env).toEqual(['A']);
  expect(fillEnvSlots(values, envSlots, () => 'secret')).toEqual({ sum: 3.5, key: 'secret ${env:B}' });
});

test("a guide's expressions read earlier steps, the latest result and the loop's item", () => {
  const run = runJob(`
      - { name: Get it, tool: get }
      - name: pay
        tool: pay
        loop: { over: "\${{ previous.ids.filter(x, x > 1) }}" }
        with: { sum: "\${{ steps['get-it'].n * item }}" }`);
  finish(run, 'get-it', { n: 1.1, ids: [1, 3] });
  expect(finish(run, 'pay')).toEqual({ sum: 3.3 });
});

test('a guide asks for an argument that reads a step which did not run, unless has() allows for that', () => {
  const guide = (value) => `jobs:
  first: { if: input.go, steps: [{ tool: a }] }
  last: { needs: first, steps: [{ tool: b, with: { x: "\${{ ${value} }}" } }] }`;
  const options = { job: 'last', input: { go: false } };
  expect(asking(runGuide(guide('steps.a.n + 1'), options))).toEqual(['b:arguments']);
  expect(finish(runGuide(guide('has(steps.a) ? steps.a.n : 0'), options), 'b')).toEqual({ x: 0 });
});

test('a guide leaves out an argument that is only an input that was not given', () => {
  const run = runGuide(`inputs: { rows: { required: false } }
jobs: { j: { steps: [{ tool: a, with: { rows: "\${{ input.rows }}", all: "\${{ input.rows == null }}" } }] } }`);
  expect(finish(run, 'a')).toEqual({ all: true });
});
