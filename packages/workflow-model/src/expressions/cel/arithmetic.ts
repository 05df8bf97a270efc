import { type Numeric, readNumber } from '../../values/numbers.ts';
import { Fault, type Meter } from './meter.ts';

// Arithmetic is exact, on numbers as they are written in decimal: 0.1 + 0.2 is 0.3, and 1 / 3 * 3 is 1. Only a quotient
// whose digits never end is rounded, when it leaves the expression.

/** The denominator is positive. */
export class Fraction {
  readonly top: bigint;
  readonly bottom: bigint;

  constructor(top: bigint, bottom: bigint) {
    this.top = top;
    this.bottom = bottom;
  }
}

/** Text here is decimal text, such as a long number (see values/numbers.ts). */
export type Exact = Numeric | Fraction;
export type Operator = '+' | '-' | '*' | '/' | '%';
export type Rounding = 'round' | 'floor' | 'ceil' | 'truncate';

const MOST_DIGITS = 400;
const TOO_LONG = 10n ** BigInt(MOST_DIGITS);
const LARGEST = BigInt(Number.MAX_VALUE);
const SAFE = BigInt(Number.MAX_SAFE_INTEGER);
/** A sum of many quotients has an ever larger denominator. Past this one, it is rounded as it would be on leaving. */
const LARGEST_BOTTOM = 10n ** 60n;
const DECIMAL = /^([-+]?\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;

export function calculate(operator: Operator, a: Exact, b: Exact, meter: Meter): Exact {
  if (isWhole(a) && isWhole(b) && operator !== '/') {
    const result = operator === '+' ? a + b : operator === '-' ? a - b : operator === '*' ? a * b : a % b;
    // Adding 0 turns -0 into 0.
    if (Number.isSafeInteger(result)) return result + 0;
  }
  const [x, y] = [fractionOf(a, meter), fractionOf(b, meter)];
  const [left, right, bottom] = [x.top * y.bottom, y.top * x.bottom, x.bottom * y.bottom];
  if (operator === '+') return reduced(left + right, bottom, meter);
  if (operator === '-') return reduced(left - right, bottom, meter);
  if (operator === '*') return reduced(x.top * y.top, bottom, meter);
  if (right === 0n) throw new Fault('it divides by zero');
  return operator === '/' ? reduced(left, right, meter) : reduced(left % right, bottom, meter);
}

export function compareExact(a: Exact, b: Exact, meter: Meter): number {
  if (typeof a === 'number' && typeof b === 'number') return Number(a > b) - Number(a < b);
  const [x, y] = [fractionOf(a, meter), fractionOf(b, meter)];
  return Math.sign(Number(x.top * y.bottom - y.top * x.bottom));
}

/** To `digits` places after the point. `round` takes a half away from zero. */
export function rounded(how: Rounding, value: Exact, digits: number, meter: Meter): Exact {
  if (Math.abs(digits) > 100) throw new Fault('a number can be rounded to at most 100 digits');
  const { top, bottom } = fractionOf(value, meter);
  const [up, down] = [10n ** BigInt(Math.max(digits, 0)), 10n ** BigInt(Math.max(-digits, 0))];
  return reduced(divide(how, top * up, bottom * down) * down, up, meter);
}

export function divide(how: Rounding, top: bigint, bottom: bigint): bigint {
  const [whole, rest] = [top / bottom, top % bottom];
  if (how === 'floor') return rest < 0n ? whole - 1n : whole;
  if (how === 'ceil') return rest > 0n ? whole + 1n : whole;
  return how === 'round' && 2n * abs(rest) >= bottom ? whole + (top < 0n ? -1n : 1n) : whole;
}

export function fractionOf(value: Exact, meter: Meter): Fraction {
  meter.spend(4);
  if (value instanceof Fraction) return value;
  if (isWhole(value)) return new Fraction(BigInt(value), 1n);
  const text = String(value);
  const [, whole = '', part = '', power = '0'] = (text.length <= 2 * MOST_DIGITS && DECIMAL.exec(text)) || [];
  const exponent = Number(power) - part.length;
  if (!/\d/.test(whole + part) || Math.abs(exponent) > MOST_DIGITS) throw tooManyDigits();
  meter.spend(6 + ((text.length + Math.abs(exponent)) >>> 2));
  const [digits, scale] = [BigInt(whole + part), 10n ** BigInt(Math.abs(exponent))];
  return exponent < 0 ? new Fraction(digits, scale) : new Fraction(digits * scale, 1n);
}

export function reduced(top: bigint, bottom: bigint, meter: Meter): Exact {
  let [divisor, rest] = [abs(top), abs(bottom)];
  while (rest !== 0n) {
    meter.spend(rest > SAFE ? 4 : 1);
    [divisor, rest] = [rest, divisor % rest];
  }
  if (bottom < 0n) divisor = -divisor;
  const result = new Fraction(top / divisor, bottom / divisor);
  const size = abs(result.top);
  if (result.bottom === 1n && size <= SAFE) return Number(result.top);
  if (size > LARGEST && size / result.bottom > LARGEST) throw new Fault('a result is too large to be a finite number');
  if (result.bottom > LARGEST_BOTTOM && placesOf(result.bottom, meter) === undefined) return numericOf(result, meter);
  if (size >= TOO_LONG || result.bottom >= TOO_LONG) throw tooManyDigits();
  return result;
}

/** A number, or the text of a long number. */
export function numericOf({ top, bottom }: Fraction, meter: Meter): Numeric {
  meter.spend(30);
  const places = placesOf(bottom, meter);
  const written = (count: number) => decimalText(divide('round', top * 10n ** BigInt(count), bottom), count);
  if (places === undefined) {
    // A double has no room for the fraction of so large a number.
    if (abs(top) / bottom >= 10n ** 15n) return readNumber(written(6));
    return Number(written(40 + String(bottom).length));
  }
  const text = written(places);
  const nearest = Number(text);
  if (Math.abs(nearest) < 1e21 || places > 0) return readNumber(text);
  // From here up, a number that JavaScript writes back with the same value stays a number.
  return fractionOf(nearest, meter).top === top ? nearest : text;
}

/** How many digits after the point a fraction with this denominator has. Undefined if they never end. */
function placesOf(bottom: bigint, meter: Meter): number | undefined {
  let [rest, twos, fives] = [bottom, 0, 0];
  for (; rest % 2n === 0n; twos++) rest /= 2n;
  for (; rest % 5n === 0n; fives++) rest /= 5n;
  meter.spend(3 * (twos + fives));
  return rest === 1n ? Math.max(twos, fives) : undefined;
}

export function decimalText(scaled: bigint, places: number): string {
  const digits = String(abs(scaled)).padStart(places + 1, '0');
  const point = digits.length - places;
  let end = digits.length;
  while (end > point && digits[end - 1] === '0') end--;
  return `${scaled < 0n ? '-' : ''}${digits.slice(0, point)}${end > point ? '.' : ''}${digits.slice(point, end)}`;
}

function isWhole(value: Exact): value is number {
  return Number.isSafeInteger(value);
}

export function abs(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function tooManyDigits(): Fault {
  return new Fault(`a number has more than ${MOST_DIGITS} digits. Use round() along the way`);
}
