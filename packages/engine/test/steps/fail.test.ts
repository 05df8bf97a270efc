import { expect, test } from 'vitest';
import { CALL, runSteps } from './run-steps.ts';

const FAIL = 'id: stop, type: fail, code: too_late, message: "Order $input.id is too old."';
const ERROR = { code: 'too_late', message: 'Order 7 is too old.', step: 'stop' };

test('a fail step fails the run with its code and message', () => {
  const world = runSteps(` [{${FAIL}}]`, { id: 7 });
  expect([world.status, world.error, world.endOf('stop')?.status]).toEqual(['failed', ERROR, 'failed']);
});

test('a fail step needs neither a code nor a message', () => {
  const message = 'The workflow failed at its step "stop".';
  expect(runSteps(' [{id: stop, type: fail}]').error).toEqual({ code: 'failed', message, step: 'stop' });
});

test.each([
  ['its own', `{${FAIL}, on_error: caught}`],
  ["a loop's", `{id: each, type: loop, over: [1, 2], do: [{${FAIL}}], on_error: caught}`],
  ["a parallel step's", `{id: fan, type: parallel, branches: [{${FAIL}}], on_error: caught}`],
])('%s on_error takes the failure of a fail step', (_, step) => {
  const { output } = runSteps(` [${step}, {id: caught, type: end, result: $_last_error}]`, { id: 7 });
  expect(output).toEqual({ class: 'too_late', message: ERROR.message, step: 'stop' });
});

test('a branch that fails does not stop one that can still meet the wait', () => {
  const branches = `[{${FAIL}}, {id: b, ${CALL}}]`;
  const world = runSteps(` [{id: fan, type: parallel, wait: any, branches: ${branches}, output: all}]`, { id: 7 });
  world.finish('fan/b', 1);
  expect(world.output).toEqual({ all: [null, 1] });
});

test.each([
  ['code: $input.code', 'must be a fixed name'],
  ['message: $nothing', 'Nothing sets the variable'],
  ['next: stop', 'Unknown key "next"'],
])('a fail step with {%s} is refused', (fields, message) => {
  expect(() => runSteps(` [{id: stop, type: fail, ${fields}}]`)).toThrow(message);
});
