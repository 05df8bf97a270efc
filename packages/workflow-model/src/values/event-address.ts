// The name and the key by which an event finds its steps. Senders and steps read them by the same rules.
import { BelayError } from '../belay-error.ts';
import { kindOf } from '../diagnostics/wording.ts';
import type { Json } from './json.ts';

const LONGEST_KEY = 1000;
const NAME = /^[^\p{Cc}\p{Cs}]{1,200}$/u;

/** A null key means that none was written. Such a step takes any event of its name. */
export type EventAddress = { readonly name: string; readonly key: string | null };

/** A number counts as its text, so 42 and "42" are one key. A fault is thrown with the given code. */
export function readEventAddress(name: Json, key: Json | undefined, code: string): EventAddress {
  if (typeof name !== 'string' || !NAME.test(name))
    throw new BelayError(code, 'An event\'s "name" must be one line of text, of 1 to 200 characters.');
  if (key === undefined) return { name, key: null };
  if (key === '' || (typeof key !== 'string' && typeof key !== 'number')) {
    const found = key === '' ? 'empty' : key === null ? 'null' : kindOf(key);
    throw new BelayError(code, `An event's "key" must be text or a number, and this one is ${found}.`);
  }
  if (String(key).length > LONGEST_KEY)
    throw new BelayError(code, `An event's "key" has at most ${LONGEST_KEY} characters.`);
  return { name, key: String(key) };
}

/** Why a written name and key can never be used, if that is so. */
export function eventAddressFault(name: Json, key: Json | undefined): string | undefined {
  try {
    readEventAddress(name, key, 'bad_event');
    return undefined;
  } catch (error) {
    if (error instanceof BelayError) return error.message;
    throw error;
  }
}

export function isEventFor(wait: EventAddress, event: EventAddress): boolean {
  return wait.name === event.name && (wait.key === null || wait.key === event.key);
}

export function describeEvent({ name, key }: EventAddress): string {
  return `the event ${JSON.stringify(name)}${key === null ? '' : ` with the key ${JSON.stringify(key)}`}`;
}
