/** Judges what a function returned or threw. This runs in the module's process, where classes and causes are intact. */
import { inspect } from 'node:util';
import { proofOfThrow } from '../../proof.ts';
import type { Answer } from './messages.ts';

const LONGEST_TEXT = 32_768;

type Holder = Readonly<Record<string, unknown>>;

export function answerOfReturn(returned: unknown, resultBytes: number): Answer {
  // This never counts more than `weigh` does, so that the worker has the last word on a result near the limit.
  let bytes = 0;
  function replace(this: Holder, key: string, given: unknown): unknown {
    const value = jsonFormOf(this, key, given);
    if (value === undefined) return value;
    bytes += (Array.isArray(this) ? 0 : key.length) + leastBytesOf(value);
    if (bytes > resultBytes) throw new RangeError('The result is too large.');
    return value;
  }
  try {
    const json: string | undefined = JSON.stringify(returned, replace);
    return { kind: 'returned', json: json ?? 'null' };
  } catch (error) {
    return bytes > resultBytes ? { kind: 'too_large' } : { kind: 'not_json', problem: describe(error) };
  }
}

function leastBytesOf(value: unknown): number {
  if (typeof value === 'string') return value.length + 2;
  return typeof value === 'object' ? 2 : 4;
}

/**
 * Replaces or refuses the values that JSON cannot hold. Without this, `JSON.stringify` would throw for a bigint, and
 * silently turn the others into null, `{}` or nothing.
 */
function jsonFormOf(holder: Holder, key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Map && new Set([...value.keys()].map(String)).size === value.size)
    return Object.fromEntries(value);
  const isLost =
    value === undefined
      ? Array.isArray(holder)
      : !hasJsonForm(value) || (value === null && holder[key] instanceof Date);
  if (isLost)
    throw new Error(`It holds ${inspect(holder[key], { depth: -1 }).split('\n')[0]}${key && ` at "${key}"`}.`);
  return value;
}

function hasJsonForm(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return ['Null', 'Boolean', 'String', 'Array', 'Object', 'Module'].includes(kind);
}

export function answerOfThrow(thrown: unknown): Answer {
  const message = describe(thrown);
  try {
    if (proofOfThrow(thrown) === 'failed') return { kind: 'threw', isUnknown: false, message };
    const cause = thrown instanceof Error && thrown.cause ? ` (${describe(thrown.cause)})` : '';
    return { kind: 'threw', isUnknown: true, message: `${message}${cause}` };
  } catch {
    // An error whose fields cannot be read proves nothing.
    return { kind: 'threw', isUnknown: true, message };
  }
}

/** A module may throw anything, also an object whose getters throw. */
export function describe(thrown: unknown, field: 'message' | 'stack' = 'message'): string {
  try {
    const error: unknown = thrown instanceof AggregateError && !thrown.message ? (thrown.errors[0] ?? thrown) : thrown;
    const said: unknown = typeof error === 'object' && error && field in error ? Reflect.get(error, field) : error;
    return (typeof said === 'string' ? said : inspect(error)).slice(0, LONGEST_TEXT);
  } catch {
    return 'an error that cannot be read';
  }
}
