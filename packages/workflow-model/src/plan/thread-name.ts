import type { Json } from '../values/json.ts';

const LONGEST_NAME = 500;

/** Why a value that is not null cannot name a thread. A whole number names the same thread as its digits do. */
export function threadNameFault(name: Json): string | undefined {
  if (Number.isSafeInteger(name)) return undefined;
  if (typeof name !== 'string') return 'A "thread" must be text, a whole number, or null for no thread.';
  if (name === '') return 'The "thread" is empty. Give it a name, or null for no thread.';
  if (name.length > LONGEST_NAME) return `The "thread" has ${name.length} characters, and the most is ${LONGEST_NAME}.`;
  if (/[\p{Cc}\p{Cs}]/u.test(name)) return 'The "thread" holds a control character or broken Unicode.';
  return undefined;
}
