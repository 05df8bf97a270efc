import { didYouMean } from '@belay/workflow-model';
import { z } from 'zod';

const KINDS: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** One of zod's names for a type, in plain words. */
export function describeKind(expected: string): string {
  return KINDS[expected] ?? expected;
}

/**
 * Says in plain words what is wrong with one field of a request, to follow the field's name. Pass it to `safeParse` as
 * `error`. A message that the schema itself gives comes first.
 */
export function wordIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'is required';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${describeKind(issue.expected)}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.join(', ')}`;
    case 'invalid_format':
      return issue.format === 'uuid' ? 'must be an id (a UUID)' : 'is not in the right form';
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return 'must not be empty';
      return `must be at least ${issue.minimum}`;
    case 'too_big':
      if (issue.origin === 'string') return `must have at most ${issue.maximum} characters`;
      return issue.origin === 'array' ? `must have at most ${issue.maximum} items` : `must be at most ${issue.maximum}`;
    case 'unrecognized_keys': {
      const stray = issue.keys[0]?.slice(0, 100) ?? '';
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      const hint = didYouMean(stray, known) ?? `It takes ${known.join(', ') || 'none'}`;
      return `has no field ${JSON.stringify(stray)}. ${hint}`;
    }
    default:
      return 'has none of the forms that it may have';
  }
}
