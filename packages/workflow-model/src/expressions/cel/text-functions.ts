import { toBase64 } from '@exodus/bytes/base64.js';
import { toHex } from '@exodus/bytes/hex.js';
import type { Matcher } from 're2js';
import { quote } from '../../diagnostics/wording.ts';
import { parseJson } from '../../values/json.ts';
import { compilePattern, widthOfPattern, workToCompile } from '../../values/pattern.ts';
import { weigh } from '../../values/weigh.ts';
import { type Arguments, type Definition, define } from './arguments.ts';
import { Fault, type Meter, reserveText } from './meter.ts';
import { equals } from './operators.ts';
import { isList, jsonText, textOf, toJson, type Value } from './values.ts';

/** Positions in text count code points, as in CEL, so that no function cuts one in half. */
export function charactersOf(text: string, meter: Meter): string[] {
  meter.spend(text.length >>> 2);
  return Array.from(text);
}

export function slice<Item>(items: readonly Item[], given: Arguments): Item[] {
  const [start, end] = [given.whole(1), given.whole(2, items.length)];
  if (start < 0 || end < start) throw new Fault(`it cannot take the part from ${start} to ${end} of ${items.length}`);
  return items.slice(start, end);
}

/** The text in which to look for the second argument. At worst a search compares that part at each position. */
function searched(given: Arguments): string {
  const [text, part] = [given.text(0), given.text(1)];
  given.meter.spend(Math.floor((text.length * Math.min(part.length, text.length)) / 512));
  return text;
}

function positionOf(given: Arguments, direction: 'indexOf' | 'lastIndexOf'): number {
  const whole = given.any(0);
  if (isList(whole)) {
    const start = Math.max(given.whole(2, direction === 'indexOf' ? 0 : whole.length), 0);
    return whole.map((item) => equals(item, given.any(1), given.meter))[direction](true, start);
  }
  const text = searched(given);
  const characters = charactersOf(text, given.meter);
  const from = given.has(2) ? characters.slice(0, Math.max(given.whole(2), 0)).join('').length : undefined;
  const found = text[direction](given.text(1), from);
  return found < 0 ? -1 : charactersOf(text.slice(0, found), given.meter).length;
}

/** `most` is the most parts, of which the last holds the rest. A negative one is no limit. */
function split(given: Arguments, most: number): string[] {
  const [text, separator] = [searched(given), given.text(1)];
  const parts = separator === '' ? charactersOf(text, given.meter) : text.split(separator);
  given.meter.spend(parts.length);
  if (most < 0 || parts.length <= most) return parts;
  return most === 0 ? [] : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

function join(parts: readonly string[], separator: string, given: Arguments): string {
  reserveText(
    given.bounds,
    parts.reduce((sum, part) => sum + part.length, separator.length * Math.max(parts.length - 1, 0)),
  );
  return parts.join(separator);
}

const patternsPaidFor = new WeakMap<Meter, Set<string>>();

/** Each meter pays once to compile a pattern, whether or not it is cached, so that the count is the same in a replay. */
function matcherOf(given: Arguments): Matcher {
  const { meter } = given;
  const [text, pattern] = [given.text(0), given.text(1)];
  const paid = patternsPaidFor.get(meter) ?? new Set();
  if (!paid.has(pattern)) meter.spend(2000 + workToCompile(pattern.slice(0, 2000)));
  patternsPaidFor.set(meter, paid.add(pattern));
  const compiled = compilePattern(pattern);
  if (typeof compiled === 'string') throw new Fault(`the pattern ${quote(pattern)} cannot be used: ${compiled}`);
  meter.spend(20 + Math.ceil(text.length * (1 + Math.min(widthOfPattern(pattern, compiled), text.length) / 4)));
  return compiled.matcher(text);
}

function changeCase(given: Arguments, change: (text: string) => string, only?: RegExp): string {
  const text = given.text(0);
  given.meter.spend(text.length >>> (only ? 0 : 3));
  return only ? text.replace(only, change) : change(text);
}

function bytesOf(given: Arguments): Uint8Array<ArrayBuffer> {
  const value = given.any(0);
  const bytes = value instanceof Uint8Array ? new Uint8Array(value) : new TextEncoder().encode(given.text(0));
  given.meter.spend(20 + (bytes.length >>> 2));
  return bytes;
}

function fromJson(given: Arguments): Value {
  const text = given.text(0);
  given.meter.spend(100 + (text.length >>> 1));
  const value = parseJson(text);
  if (value === undefined) throw new Fault('fromJson() got text that is not JSON');
  if (!Number.isFinite(weigh(value))) throw new Fault('fromJson() got JSON that nests too deeply');
  return value;
}

const lower = (text: string) => text.toLowerCase();
const upper = (text: string) => text.toUpperCase();

export const TEXT_FUNCTIONS: readonly Definition[] = [
  define('text.contains(part)', 'Whether a text holds a part, or a list an item.', (given) =>
    isList(given.any(0)) ? positionOf(given, 'indexOf') >= 0 : searched(given).includes(given.text(1)),
  ),
  define('text.startsWith(start)', 'Whether it starts so.', (given) => given.text(0).startsWith(given.text(1))),
  define('text.endsWith(end)', 'Whether it ends so.', (given) => given.text(0).endsWith(given.text(1))),
  define('text.matches(pattern)', 'Whether an RE2 pattern matches some part.', (given) => matcherOf(given).find()),
  define('text.extract(pattern)', 'The first match, or its first group. Null if there is none.', (given) => {
    const matcher = matcherOf(given);
    return matcher.find() ? matcher.group(Math.min(matcher.groupCount(), 1)) : null;
  }),
  define('text.indexOf(part, from?)', 'The first position in a text or list, or -1.', (given) =>
    positionOf(given, 'indexOf'),
  ),
  define('text.lastIndexOf(part, from?)', 'The last position, or -1.', (given) => positionOf(given, 'lastIndexOf')),
  define('text.substring(start, end?)', 'The characters from start up to end.', (given) =>
    slice(charactersOf(given.text(0), given.meter), given).join(''),
  ),
  define('text.lower()', 'In lower case.', (given) => changeCase(given, lower)),
  define('text.upper()', 'In upper case.', (given) => changeCase(given, upper)),
  define('text.lowerAscii()', 'With A to Z in lower case.', (given) => changeCase(given, lower, /[A-Z]+/g)),
  define('text.upperAscii()', 'With a to z in upper case.', (given) => changeCase(given, upper, /[a-z]+/g)),
  define('text.trim()', 'Without white space at its ends.', (given) => given.text(0).trim()),
  define('text.split(separator, most?)', 'The list of its parts.', (given) => split(given, given.whole(2, -1))),
  define('text.replace(old, new)', 'With each old part replaced.', (given) =>
    join(split(given, -1), given.text(2), given),
  ),
  define('list.join(separator?)', 'The items as one text.', (given) =>
    join(
      given.list(0).map((item) => textOf(item, given.bounds)),
      given.has(1) ? given.text(1) : '',
      given,
    ),
  ),
  define('urlEncode(text)', 'Escaped for use in a part of a URL.', (given) =>
    changeCase(given, (text) => encodeURIComponent(text.toWellFormed())),
  ),
  define('bytes(text)', 'Its UTF-8 bytes, which leave as base64 text.', bytesOf),
  define('text.base64()', 'Text or bytes in base64.', (given) => toBase64(bytesOf(given))),
  define('text.hex()', 'Text or bytes in hexadecimal.', (given) => toHex(bytesOf(given))),
  define('toJson(value)', 'The value as JSON text.', (given) =>
    jsonText(toJson(given.any(0), given.bounds), given.bounds),
  ),
  define('fromJson(text)', 'The value that JSON text holds.', fromJson),
];
