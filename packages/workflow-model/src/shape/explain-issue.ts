import type { z } from 'zod';
import type { DocumentPath, Problem } from '../diagnostics/report.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { kindOf, quote } from '../diagnostics/wording.ts';
import { isJsonObject, type Json } from '../values/json.ts';

const EXPECTED: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of names to values',
};

/** For the mappings that people tend to write as a single value. */
const EXAMPLES: ReadonlyMap<unknown, string> = new Map([
  ['budget', '{ cost: 2.50, tokens: 500000 }'],
  ['concurrency', '{ limit: 1 }, or { key: "${{ input.customer }}", limit: 1 }'],
  ['compensate', '{ tool: release }, with the keys of a call. It cannot name another step'],
  ['reconcile', '{ tool: find_payment, arguments: { key: "${{ key }}" }, happened: result.found }'],
]);

const COLON_HINT =
  'In YAML, a colon and a space make a mapping. Leave the space out of a name, and put other text in quotes.';

/** Never shows the value itself: the same messages serve the settings, where it may be a secret. */
export function explainIssue(issue: z.core.$ZodIssue, path: DocumentPath, value: Json | undefined): Problem {
  const subject = subjectOf(path);
  if (value === undefined) {
    return { code: 'missing_key', message: `${subject} is required, but is missing or empty.`, hint: 'Add it here.' };
  }
  const bad = (rule: string, hint?: string): Problem => ({ code: 'bad_value', message: `${subject} ${rule}.`, hint });
  switch (issue.code) {
    case 'invalid_type': {
      const example = issue.expected === 'object' ? EXAMPLES.get(path.at(-1)) : undefined;
      const isPair = issue.expected === 'string' && isJsonObject(value) && Object.keys(value).length === 1;
      const hint = example
        ? `Write, for example, ${path.at(-1)}: ${example}.`
        : isPair && typeof path.at(-1) === 'number'
          ? COLON_HINT
          : undefined;
      return bad(`must be ${EXPECTED[issue.expected] ?? issue.expected}, but is ${kindOf(value)}`, hint);
    }
    case 'invalid_value': {
      const words = issue.values.map(String);
      const rule = words.length === 1 ? `must be ${words.join()}` : `must be one of ${words.join(', ')}`;
      return bad(rule, typeof value === 'string' ? didYouMean(value, words) : undefined);
    }
    case 'too_small':
      if (typeof value !== 'number') return bad('must not be empty');
      return bad(`must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`);
    case 'too_big':
      return bad(`must be at most ${issue.maximum}${typeof value === 'string' ? ' characters long' : ''}`);
    case 'invalid_union': {
      if (issue.message !== 'Invalid input') return bad(issue.message);
      // The schema has no wording of its own, so the types of its forms are named.
      const types = issue.errors
        .flat()
        .flatMap((inner) =>
          inner.code === 'invalid_type' && inner.path.length === 0 ? (EXPECTED[inner.expected] ?? inner.expected) : [],
        );
      if (types.length === 0 || types.length < issue.errors.length)
        return bad('has none of the forms that are allowed here');
      return bad(`must be ${[...new Set(types)].join(', or ')}, but is ${kindOf(value)}`);
    }
    default:
      return bad(issue.message);
  }
}

export function explainUnknownKey(key: string, known: readonly string[]): Problem {
  return {
    code: 'unknown_key',
    message: `Unknown key ${quote(key)}.`,
    hint: didYouMean(key, known) ?? `The keys here are ${known.join(', ')}.`,
  };
}

function subjectOf(path: DocumentPath): string {
  const last = path.at(-1);
  if (last === undefined) return 'The document';
  return typeof last === 'string' ? quote(last) : `Item ${last + 1} of ${quote(String(path.at(-2) ?? 'the list'))}`;
}
