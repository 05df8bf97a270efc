import { compileWorkflow } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { start } from '../world.ts';

test('an output schema takes a long integer, except in a plan of version 0.1', () => {
  const step =
    '{id: a, type: assign, set: {n: 9007199254740993}, output: {key: k, schema: {additionalProperties: {type: integer}}}}';
  const { plan } = compileWorkflow(`{name: w, steps: [${step}]}`);
  expect(start(plan).status).toBe('completed');
  expect(start({ ...plan, longNumbers: undefined }).error).toMatchObject({ code: 'invalid_output' });
});
