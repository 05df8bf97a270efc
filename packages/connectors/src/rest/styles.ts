// Writes values for paths, queries, forms and headers, in the styles of OpenAPI. Every name and value is escaped before
// delimiters are added, so a value is never taken for structure.
import { isJsonList, isJsonObject, type Json, quote } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';
import type { Style } from './operation.ts';

/** A name, and a value that is already percent-encoded. */
export type Pair = readonly [name: string, encoded: string];

const DELIMITERS: Partial<Record<Style['style'], string>> = { spaceDelimited: '%20', pipeDelimited: '%7C' };

/** `fault` follows the argument's name in a sentence. */
export function badArgument(name: string, fault: string): FailureError {
  return new FailureError({ kind: 'refused', code: 'bad_argument', message: `the argument ${quote(name)} ${fault}` });
}

export function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

export function joinPairs(pairs: readonly Pair[]): string {
  return pairs.map(([name, encoded]) => `${percentEncode(name)}=${encoded}`).join('&');
}

/**
 * A value as pairs of a query or a form. Null gives none. With no style, a list of plain values repeats its name, and
 * anything deeper gets brackets: `items[0][price]=5`.
 */
export function pairsOf(name: string, value: Json, written?: Style): Pair[] {
  if (value === null) return [];
  if (written?.style === 'json') return [[name, percentEncode(JSON.stringify(value))]];
  if (typeof value !== 'object') return [[name, percentEncode(String(value))]];
  const { style, explode } = written ?? { style: isJsonList(value) ? 'form' : 'deepObject', explode: true };
  // OpenAPI's other styles do not say how to write a value that is nested further.
  const isNested = Object.values(value).some((part) => typeof part === 'object' && part !== null);
  if (style === 'deepObject' || (explode && isNested)) return bracketed(name, name, value);
  if (!explode)
    return [
      [
        name,
        flatten(name, value, percentEncode)
          .flat()
          .join(DELIMITERS[style] ?? ','),
      ],
    ];
  if (isJsonList(value)) return value.map((item) => [name, percentEncode(plainText(name, item))]);
  return Object.entries(value).flatMap(([key, part]) => pairsOf(key, part));
}

function bracketed(argument: string, name: string, value: Json): Pair[] {
  if (value === null || typeof value !== 'object') return pairsOf(name, value);
  return Object.entries(value).flatMap(([key, part]) => {
    // Servers decode a name before they look for brackets, so escaping would not help.
    if (/^$|[[\]]/.test(key)) throw badArgument(argument, `has the key ${quote(key)}, which cannot go in brackets`);
    return bracketed(argument, `${name}[${key}]`, part);
  });
}

/** A value as it goes in a path or a header. */
export function inlineText(name: string, value: Json, { style, explode }: Style, encode: (text: string) => string) {
  if (style === 'json') return encode(JSON.stringify(value));
  const parts = flatten(name, value, encode);
  const items = explode ? parts.map((part) => part.join('=')) : [parts.flat().join(',')];
  if (style === 'label') return `.${items.join('.')}`;
  if (style !== 'matrix') return items.join(',');
  const prefix = explode && isJsonObject(value) ? ';' : `;${encode(name)}=`;
  return items.map((item) => prefix + item).join('');
}

/** An object gives its keys with their values. A list, or a plain value, gives each value alone. */
function flatten(name: string, value: Json, encode: (text: string) => string): string[][] {
  if (!isJsonObject(value)) return (isJsonList(value) ? value : [value]).map((item) => [encode(plainText(name, item))]);
  const given = Object.entries(value).filter(([, part]) => part !== null);
  return given.map(([key, part]) => [encode(key), encode(plainText(name, part))]);
}

function plainText(name: string, value: Json): string {
  if (typeof value !== 'object') return String(value);
  throw badArgument(name, 'may hold only text, numbers, true and false');
}
