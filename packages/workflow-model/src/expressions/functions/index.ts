import { BelayError } from '../../belay-error.ts';
import type { Expression, FunctionName } from '../../plan/expression.ts';
import type { Json } from '../../values/json.ts';
import { EXACT, ROUNDING } from '../value-rules.ts';
import type { PureFunction } from './arguments.ts';
import { COMPARISONS } from './comparisons.ts';
import { GUIDES } from './guides.ts';
import { LISTS } from './lists.ts';
import { LOGIC } from './logic.ts';
import { OBJECTS } from './objects.ts';
import { SCREENING } from './screening.ts';

/** A run is replayed on other machines, so no function may depend on a locale, a clock or a stack's size. */
const FUNCTIONS: Readonly<Record<FunctionName, PureFunction>> = {
  ...LOGIC,
  ...COMPARISONS,
  ...LISTS,
  ...OBJECTS,
  ...SCREENING,
  ...GUIDES,
};

export function applyFunction(
  { kind, name, arguments: given, onMissing }: Extract<Expression, { name: FunctionName; arguments: unknown }>,
  evaluate: (argument: Expression) => Json,
  warn?: (message: string) => void,
): Json {
  if (!Object.hasOwn(FUNCTIONS, name)) {
    throw new BelayError('unknown_function', `The plan uses "${name}", which this version lacks. Upgrade Belay.`);
  }
  const rules = kind === 'function' ? EXACT : ROUNDING;
  return FUNCTIONS[name](given, evaluate, onMissing ? { ...rules, onMissing, warn } : rules);
}
