import { schemaProblems } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { boundsFault } from './bounds.ts';

test.each([
  [{ type: 'integer' }, 1.5, 'Enter a whole number.'],
  [{ minimum: 1 }, 0, 'Enter at least 1.'],
  [{ minimum: 1, maximum: 1 }, 1, undefined],
  [{ exclusiveMinimum: 0 }, 0, 'Enter more than 0.'],
  [{ maximum: 0 }, 0.1, 'Enter at most 0.'],
  [{ exclusiveMaximum: 5 }, 5, 'Enter less than 5.'],
  [{ minLength: 2 }, '🧗', 'Enter at least 2 characters.'],
  [{ maxLength: 1 }, '🧗', undefined],
  [{ maxLength: 1 }, 'ab', 'Enter at most 1 character.'],
  [{ minimum: 3 }, 'a', undefined],
  [{ type: 'integer', minimum: 1 }, '9007199254740993', undefined],
  [{ type: 'integer', maximum: '9007199254740992' }, '9007199254740993', 'Enter at most 9007199254740992.'],
  [{ type: 'integer' }, '1.000000000000000001', 'Enter a whole number.'],
])('under %j, %j gets %j, and the server agrees', (schema, value, fault) => {
  expect(boundsFault(schema, value)).toBe(fault);
  expect(schemaProblems(schema, value, 'it').length > 0).toBe(fault !== undefined);
});
