/**
 * Belay's rule for numbers, wherever they come from. A number stays a number if JavaScript writes it back with the same
 * value. Any other is a "long number", and becomes text: an integer from 2^53 up, a decimal with more digits than a
 * double holds, or one out of range, such as 1e999. That text counts as a number wherever one is wanted, and
 * `numbersForSchema` sends it out as one.
 */

/** The value `sign * digits * 10^exponent`. The digits neither start nor end with 0, and zero has none. */
interface Decimal {
  readonly sign: -1 | 0 | 1;
  readonly digits: string;
  readonly exponent: number;
}

/** A number, or decimal text such as `12`, `+.5` or `1e999`. */
export type Numeric = number | string;

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$/;

/** A double holds any 15 digits, so a long number has more than that, or an exponent. */
const MAY_HOLD_LONG_NUMBER = /\d[\d.]{15}|\d[eE][+-]?\d+(?![\w"-])/;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

/**
 * JavaScript writes numbers from this size up with an exponent, so they cannot be mistaken for an id with exact digits.
 */
const WRITTEN_WITH_EXPONENT = 1e21;

/**
 * Limits the work of exact arithmetic, since a short text such as 1e999999999 has a billion digits. It is enough to add
 * any two doubles.
 */
const MOST_DIGITS = 2000;

/** What a number that was written in decimal becomes: a number, or the text of a long number. */
export function readNumber(written: string): Numeric {
  const value = Number(written);
  if (!MAY_HOLD_LONG_NUMBER.test(written)) return Number.isFinite(value) ? value : written;
  if (/^[-+]?\d+$/.test(written)) return Number.isSafeInteger(value) ? value : written.replace('+', '');
  if (!Number.isFinite(value)) return written;
  const size = Math.abs(value);
  const isLarge = size > Number.MAX_SAFE_INTEGER;
  const hasExponent = /e/i.test(written);
  const decimal = decimalOf(written);
  // One integer has one text, whether it came as 9007199254740993 or as 9007199254740993.0.
  if (isLarge && decimal.exponent >= 0 && (size < WRITTEN_WITH_EXPONENT || !hasExponent)) return plainText(decimal);
  return compareDecimals(decimal, decimalOf(value)) === 0 ? value : written;
}

/** Whether the value is text that stands for a long number. Text such as "42" is not: it was never a number. */
export function isLongNumber(value: unknown): boolean {
  return typeof value === 'string' && JSON_NUMBER.test(value) && readNumber(value) === value;
}

export function isLongInteger(value: unknown): boolean {
  return typeof value === 'string' && isLongNumber(value) && decimalOf(value).exponent >= 0;
}

/** Puts quotes around each long number in JSON text. */
export function quoteLongNumbers(json: string): string {
  if (!MAY_HOLD_LONG_NUMBER.test(json)) return json;
  let inString = false;
  let quoted = '';
  let copied = 0;
  for (const { 0: token, index } of json.matchAll(ESCAPE_QUOTE_OR_NUMBER)) {
    if (token === '"') inString = !inString;
    else if (!inString && !token.startsWith('\\')) {
      const value = readNumber(token);
      if (typeof value === 'number') continue;
      quoted += `${json.slice(copied, index)}"${value}"`;
      copied = index + token.length;
    }
  }
  return quoted + json.slice(copied);
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === 'number' || (typeof value === 'string' && DECIMAL.test(value.trim()));
}

/** Negative, zero or positive, with no rounding. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a === 'number' && typeof b === 'number') return Number(a > b) - Number(a < b);
  return compareDecimals(decimalOf(a), decimalOf(b));
}

/** Adds the decimals as they are written, so 0.1 and 0.2 make 0.3. Undefined if that takes too many digits. */
export function addNumbers(values: readonly Numeric[]): Numeric | undefined {
  const scaled = onOneScale(values.map(decimalOf));
  if (scaled === undefined) return undefined;
  const total = scaled.integers.reduce((sum, integer) => sum + integer, 0n);
  return readNumber(plainText(decimalOf(`${total}e${scaled.exponent}`)));
}

export function isMultipleOf(value: Numeric, step: Numeric): boolean {
  const [dividend, divisor] = onOneScale([decimalOf(value), decimalOf(step)])?.integers ?? [];
  return dividend !== undefined && divisor !== undefined && divisor !== 0n && dividend % divisor === 0n;
}

function decimalOf(value: Numeric): Decimal {
  const [, sign, whole = '', fraction = '', power = '0'] = DECIMAL.exec(String(value).trim()) ?? [];
  const all = (whole + fraction).replace(/^0+/, '');
  let end = all.length;
  while (all[end - 1] === '0') end--;
  if (end === 0) return { sign: 0, digits: '', exponent: 0 };
  const exponent = Number(power) - fraction.length + (all.length - end);
  return { sign: sign === '-' ? -1 : 1, digits: all.slice(0, end), exponent };
}

function compareDecimals(a: Decimal, b: Decimal): number {
  if (a.sign !== b.sign || a.sign === 0) return Math.sign(a.sign - b.sign);
  const [x, y] = [a.digits.length + a.exponent, b.digits.length + b.exponent];
  if (x !== y) return x > y ? a.sign : -a.sign;
  if (a.digits === b.digits) return 0;
  return a.digits > b.digits ? a.sign : -a.sign;
}

/** The decimals as integers that share one power of ten. */
function onOneScale(decimals: readonly Decimal[]): { integers: bigint[]; exponent: number } | undefined {
  const exponent = decimals.reduce((least, decimal) => Math.min(least, decimal.exponent), 0);
  const wholeDigits = decimals.reduce((most, decimal) => Math.max(most, decimal.digits.length + decimal.exponent), 0);
  if (wholeDigits - exponent > MOST_DIGITS) return undefined;
  const integers = decimals.map(
    (decimal) => BigInt(decimal.sign) * BigInt(decimal.digits) * 10n ** BigInt(decimal.exponent - exponent),
  );
  return { integers, exponent };
}

/** Written out, with no exponent. */
function plainText({ sign, digits, exponent }: Decimal): string {
  const minus = sign < 0 ? '-' : '';
  if (exponent >= 0) return `${minus}${digits || '0'}${'0'.repeat(exponent)}`;
  const padded = digits.padStart(1 - exponent, '0');
  return `${minus}${padded.slice(0, exponent)}.${padded.slice(exponent)}`;
}
