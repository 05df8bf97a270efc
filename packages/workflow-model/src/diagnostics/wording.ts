import { isJsonList, type Json } from '../values/json.ts';

const LONGEST_QUOTE = 80;
const MOST_LISTED = 20;

export function shorten(text: string): string {
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

/** A user's word inside a message. The escapes keep NUL and lone surrogates out of logs and text columns. */
export function quote(text: string): string {
  return JSON.stringify(shorten(text));
}

export function listNames(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.slice(0, MOST_LISTED).map(shorten).join(', ') + more;
}

/** Says what a value is without showing it, since it may be a secret. */
export function kindOf(value: Json): string {
  if (value === null) return 'empty';
  if (isJsonList(value)) return 'a list';
  if (typeof value === 'object') return 'a mapping';
  if (typeof value === 'number') return Number.isInteger(value) ? 'a number' : 'a fraction';
  return typeof value === 'string' ? 'text' : 'a boolean';
}
