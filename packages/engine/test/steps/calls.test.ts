import { expect, test } from 'vitest';
import { ERROR } from '../outcomes.ts';
import { CALL, runSteps } from './run-steps.ts';

// biome-ignore format: one case a line
test.each([
  ['type: call, service: Bank, method: pay, input: {n: $input.n}', { kind: 'service', service: 'Bank', method: 'pay' }, { n: 1 }],
  ['type: mcp, server: desk, tool: find', { kind: 'tool', server: 'desk', tool: 'find' }, {}],
  ['type: workflow, workflow_id: other, input: $input', { kind: 'workflow', workflow: 'other' }, { n: 1 }],
  ['type: file_search, query: $input.n, files: "*.md"', { kind: 'search' }, { query: '1', files: ['*.md'], max_results: 10 }],
  ['type: file_search, query: q, files: [a, b], max_results: $input.n', { kind: 'search' }, { query: 'q', files: ['a', 'b'], max_results: 1 }],
  ['type: file_search, query: q', { kind: 'search' }, { query: 'q', files: ['.'], max_results: 10 }],
])('{%s} calls its target and keeps the result', (step, target, values) => {
  const world = runSteps(` [{id: a, ${step}, output: got}]`, { n: 1 });
  expect(world.commands).toContainEqual(expect.objectContaining({ type: 'prepare_call', target }));
  expect(world.sent.map((sent) => sent.arguments)).toEqual([values]);
  world.finish('a', 'done');
  expect(world.output).toEqual({ got: 'done' });
});

test('a failure with no on_error fails the run', () => {
  const world = runSteps(` [{id: a, ${CALL}}]`);
  world.endCall('a', ERROR);
  expect(world.error).toMatchObject({ code: 'tool_error', step: 'a' });
});

test('on_error takes a failure once the retries are spent, and sets _last_error', () => {
  const world = runSteps(`
  - {id: a, ${CALL}, retries: 1, retry_delay: 2s, timeout: 5, on_error: sorry}
  - {id: sorry, type: end, result: $_last_error}`);
  world.endCall('a', ERROR);
  world.pass(2000);
  world.endCall('a', ERROR);
  expect(world.sent.map(({ timeoutMs }) => timeoutMs)).toEqual([5000, 5000]);
  expect(world.output).toEqual({ step: 'a', message: ERROR.message, class: 'tool_error' });
});

test.each([
  [{ total: 1 }, 1],
  [{ total: 'one' }, 'invalid_output'],
])('the result %j is checked against the output schema', (result, output) => {
  const world = runSteps(`
  - {id: a, ${CALL}, output: {key: order, schema: {properties: {total: {type: number}}}}, next: good, on_error: bad}
  - {id: good, type: end, result: $order.total}
  - {id: bad, type: end, result: $_last_error.class}`);
  world.finish('a', result);
  expect(world.output).toBe(output);
});

test('a call that requires approval is sent only after it', () => {
  const world = runSteps(` [{id: a, ${CALL}, requires_approval: true}]`);
  expect(world.inFlight).toEqual([]);
  world.answer('a', { approved: true });
  expect(world.inFlight).toEqual(['a']);
});

test("the workflow's timeout ends a run that is still waiting", () => {
  const world = runSteps(' [{id: a, type: halt}]\ntimeout: 1m');
  world.pass(60_000);
  expect(world.error?.code).toBe('timed_out');
});
