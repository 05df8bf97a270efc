import { expect, test } from 'vitest';
import { z } from 'zod';
import { explainIssue } from './explain-issue.ts';

test.each([
  [z.union([z.string(), z.number()]), '"key" must be text, or a number, but is a list.'],
  [z.union([z.string(), z.literal(1)]), '"key" has none of the forms that are allowed here.'],
  [z.union([z.string(), z.number()], { error: 'must be a duration' }), '"key" must be a duration.'],
])('a value that fits no form of a union is explained in plain words (%#)', (schema, message) => {
  expect(explainIssue(schema.safeParse([]).error.issues[0], ['key'], []).message).toBe(message);
});
