import { BelayError } from '../belay-error.ts';
import { describeType, type Json, parseJson } from '../values/json.ts';
import { numberIn, type ValueRules, wrongType } from './functions/arguments.ts';
import { cannotCompare, compareAlike, needOneType, order, sortOrder, sum } from './functions/ordering.ts';

/** For the expressions `path` and `function`, which are what documents compile to. */
export const EXACT: ValueRules = { parse: parseJson, order, sortOrder, sum };

/**
 * For the expressions `reference` and `apply`, which version 0.1 compiled to. Every number is a double, and times are
 * ordered as text. Runs of those plans must replay as they first ran, so nothing here may change.
 */
export const ROUNDING: ValueRules = {
  parse(text) {
    try {
      const value: Json = JSON.parse(text);
      return value;
    } catch {
      return undefined;
    }
  },

  order(a, b) {
    const [x, y] = [numberIn(a), numberIn(b)];
    if (x !== undefined && y !== undefined) return compareAlike(x, y);
    if (x === undefined && y === undefined && typeof a === 'string' && typeof b === 'string') return compareAlike(a, b);
    throw cannotCompare(describeType(x ?? a), describeType(y ?? b));
  },

  sortOrder(keys) {
    needOneType(keys);
    return (a, b) => compareAlike(keys[a] ?? 0, keys[b] ?? 0);
  },

  sum(values) {
    let total = 0;
    for (const value of values) {
      const number = value === null ? 0 : numberIn(value);
      if (number === undefined) throw wrongType('add up', 'numbers', value);
      total += number;
    }
    if (!Number.isFinite(total)) throw new BelayError('limit_exceeded', 'The sum is too large for a number.');
    return total;
  },
};
