import { BelayError } from '../../belay-error.ts';
import type { LogicFunction } from '../../plan/expression.ts';
import { isTruthy } from '../../values/json.ts';
import { eager, needText, type PureFunction } from './arguments.ts';

export const LOGIC: Readonly<Record<LogicFunction, PureFunction>> = {
  all: (given, evaluate) => given.every((argument) => isTruthy(evaluate(argument))),
  any: (given, evaluate) => given.some((argument) => isTruthy(evaluate(argument))),
  not: eager((value) => !isTruthy(value)),

  /** Takes pairs of a test and a value, and then the value for when no test holds. */
  choose(given, evaluate) {
    for (let index = 0; index < given.length; index += 2) {
      const [test, value] = [given[index], given[index + 1]];
      const outcome = test ? evaluate(test) : null;
      if (value === undefined) return outcome;
      if (isTruthy(outcome)) return evaluate(value);
    }
    return null;
  },

  fail: eager((code, message) => {
    throw new BelayError(needText(code, 'fail'), needText(message, 'fail'));
  }),
};
