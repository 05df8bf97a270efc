import { compareNumbers, isNumeric } from '../../values/numbers.ts';
import { canOrderTimes, compareTimes, readTime } from '../../values/times.ts';
import { calculate, compareExact, divide, Fraction, fractionOf, type Operator, reduced } from './arithmetic.ts';
import { type Bounds, Fault, type Meter, reserveText } from './meter.ts';
import { Duration, readIsoDuration, readTimestamp, Timestamp } from './time.ts';
import {
  describe,
  fieldOf,
  isExact,
  isFields,
  isList,
  keyOf,
  keysOf,
  Optional,
  opened,
  type Value,
  wrongType,
} from './values.ts';

/** `join` is a `+` with an operand that is written as text. It joins even two long numbers, which `+` would add. */
export type BinaryOperator = Operator | 'join' | '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in';

export function operate(operator: BinaryOperator, a: Value, b: Value, bounds: Bounds): Value {
  const { meter } = bounds;
  switch (operator) {
    case '==':
      return equals(a, b, meter);
    case '!=':
      return !equals(a, b, meter);
    case '<':
      return compare(a, b, meter) < 0;
    case '<=':
      return compare(a, b, meter) <= 0;
    case '>':
      return compare(a, b, meter) > 0;
    case '>=':
      return compare(a, b, meter) >= 0;
    case 'in':
      return isIn(a, opened(b, meter), bounds);
    case 'join':
      if (typeof a !== 'string' || typeof b !== 'string') return arithmetic('+', a, b, bounds);
      reserveText(bounds, a.length + b.length);
      return a + b;
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
      return arithmetic(operator, a, b, bounds);
  }
}

/** Values of different types are unequal. What `a.?b` gives is compared by its value, or as null if it has none. */
export function equals(a: Value | undefined, b: Value | undefined, meter: Meter): boolean {
  meter.spend(1);
  if (typeof a === 'string' && typeof b === 'string') meter.spendOnText(Math.min(a.length, b.length));
  if (a === b) return true;
  if (a === undefined || b === undefined) return false;
  if (a instanceof Optional && b instanceof Optional) return equals(a.value, b.value, meter);
  if (a instanceof Optional) return equals(a.value ?? null, b, meter);
  if (b instanceof Optional) return equals(a, b.value ?? null, meter);
  if (typeof a !== 'object' && typeof b !== 'object') {
    // A large number has two forms: 1e21, and a long number with all its digits.
    if (typeof a === typeof b || !isExact(a) || !isExact(b)) return false;
    meter.spend(30);
    return compareNumbers(a, b) === 0;
  }
  if (a instanceof Fraction || b instanceof Fraction) return isExact(a) && isExact(b) && compare(a, b, meter) === 0;
  if (isTime(a) || isTime(b)) return compareInTime(a, b, meter) === 0;
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, index) => equals(item, b[index], meter));
  if (a instanceof Uint8Array && b instanceof Uint8Array) {
    return a.length === b.length && a.every((byte, index) => equals(byte, b[index], meter));
  }
  if (!isFields(a) || !isFields(b)) return false;
  const keys = keysOf(a, meter);
  return keys.length === keysOf(b, meter).length && keys.every((key) => equals(a[key], fieldOf(b, key), meter));
}

/** Negative, zero or positive. Two texts that are ISO 8601 times are ordered as times. */
export function compare(a: Value, b: Value, meter: Meter): number {
  if (typeof a === 'string' && typeof b === 'string') return compareTexts(a, b, meter);
  if (isExact(a) && isExact(b)) return compareExact(a, b, meter);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  const order = compareInTime(a, b, meter);
  if (order === undefined) throw new Fault(`it cannot compare ${describe(a)} with ${describe(b)}${adviceFor(a, b)}`);
  return order;
}

function compareTexts(a: string, b: string, meter: Meter): number {
  meter.spend(4 + ((a.length + b.length) >>> 4));
  if ((isExact(a) || isExact(b)) && isNumeric(a) && isNumeric(b)) return compareNumbers(a, b);
  const first = readTime(a);
  const second = first && readTime(b);
  if (first) meter.spend(30);
  if (!first || !second) return Number(a > b) - Number(a < b);
  if (!canOrderTimes([first, second]))
    throw new Fault('it cannot compare a time that has a zone with one that has none');
  return compareTimes(first, second);
}

function compareInTime(a: Value, b: Value, meter: Meter): number | undefined {
  const [x, y] = [asTime(a, meter), asTime(b, meter)];
  return x && y && x instanceof Timestamp === y instanceof Timestamp ? Math.sign(Number(x.nanos - y.nanos)) : undefined;
}

function isTime(value: Value): value is Timestamp | Duration {
  return value instanceof Timestamp || value instanceof Duration;
}

/** Times leave an expression as ISO 8601 text, so beside a time such text counts as one. */
function asTime(value: Value, meter: Meter): Timestamp | Duration | undefined {
  if (typeof value !== 'string') return isTime(value) ? value : undefined;
  meter.spend(30);
  return readTimestamp(value) ?? readIsoDuration(value);
}

function isIn(item: Value, holder: Value, bounds: Bounds): boolean {
  if (isList(holder)) return holder.some((other) => equals(item, other, bounds.meter));
  if (isFields(holder)) return Object.hasOwn(holder, keyOf(item, bounds));
  throw wrongType('"in"', 'a list or an object (for text, use contains())', holder);
}

function arithmetic(operator: Operator, a: Value, b: Value, bounds: Bounds): Value {
  const { meter } = bounds;
  if (operator === '+' && isList(a) && isList(b)) {
    meter.spend(a.length + b.length);
    return a.concat(b);
  }
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') {
    reserveText(bounds, a.length + b.length);
    return [a, b].every(isExact) ? calculate('+', a, b, meter) : a + b;
  }
  if (isExact(a) && isExact(b)) return calculate(operator, a, b, meter);
  const result = isTime(a) || isTime(b) ? timeArithmetic(operator, a, b, meter) : undefined;
  if (result !== undefined) return result;
  throw new Fault(`"${operator}" cannot take ${describe(a)} and ${describe(b)}${adviceFor(a, b)}`);
}

function timeArithmetic(operator: Operator, a: Value, b: Value, meter: Meter): Value | undefined {
  meter.spend(5);
  const [x, y] = [asTime(a, meter), asTime(b, meter)];
  if (operator === '*' && isExact(a) && y instanceof Duration) return timeArithmetic('*', y, a, meter);
  if (x instanceof Duration && isExact(b) && (operator === '*' || operator === '/')) {
    const { top, bottom } = fractionOf(calculate(operator, new Fraction(x.nanos, 1n), b, meter), meter);
    return new Duration(divide('round', top, bottom));
  }
  if (!x || !y) return undefined;
  if (operator === '/' && x instanceof Duration && y instanceof Duration) {
    if (y.nanos === 0n) throw new Fault('it divides by zero');
    return reduced(x.nanos, y.nanos, meter);
  }
  if (operator !== '+' && operator !== '-') return undefined;
  const nanos = operator === '+' ? x.nanos + y.nanos : x.nanos - y.nanos;
  if (y instanceof Duration) return x instanceof Timestamp ? new Timestamp(nanos) : new Duration(nanos);
  if (x instanceof Timestamp) return operator === '-' ? new Duration(nanos) : undefined;
  return operator === '+' ? new Timestamp(nanos) : undefined;
}

function adviceFor(a: Value, b: Value): string {
  if (a === null || b === null) return '. Test for null first, as in x != null';
  if (typeof a !== 'string' && typeof b !== 'string') return '';
  return '. Convert with double(), string(), timestamp() or duration()';
}
