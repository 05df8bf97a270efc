import { z } from 'zod';
import type { DocumentPath } from '../../diagnostics/report.ts';
import { quote } from '../../diagnostics/wording.ts';
import { apply, applyStrictly, isLiteral, literal } from '../../expressions/build.ts';
import type { Expression, FunctionName } from '../../plan/expression.ts';
import { anyValue, listOf, word } from '../../shape/fields.ts';
import { isJsonList, isJsonObject, type Json } from '../../values/json.ts';
import { patternFault } from '../../values/pattern.ts';
import type { StepContext } from './step-context.ts';

interface Operator {
  readonly test: FunctionName;
  readonly negated?: true;
  /** The operator takes no value to compare with, and its field is allowed to be unset. */
  readonly unary?: true;
}

const OPERATORS: Readonly<Record<string, Operator>> = {
  eq: { test: 'equals' },
  neq: { test: 'equals', negated: true },
  gt: { test: 'greater_than' },
  gte: { test: 'at_least' },
  lt: { test: 'less_than' },
  lte: { test: 'at_most' },
  in: { test: 'is_one_of' },
  not_in: { test: 'is_one_of', negated: true },
  contains: { test: 'contains' },
  starts_with: { test: 'starts_with' },
  ends_with: { test: 'ends_with' },
  matches: { test: 'matches' },
  exists: { test: 'exists', unary: true },
  empty: { test: 'is_empty', unary: true },
  truthy: { test: 'not', negated: true, unary: true },
  falsy: { test: 'not', unary: true },
};

/**
 * Accepts anything here. Each level of a condition is checked as it is compiled, because its keys decide which form it
 * has.
 */
export const conditionField = anyValue.meta({ allOf: [{ $ref: '#/definitions/condition' }] });

const comparison = z.strictObject({
  field: word.describe('A path without "$", such as input.amount.'),
  op: z.enum(Object.keys(OPERATORS)).optional().describe('Default eq.'),
  value: anyValue.optional(),
});
const all = z.strictObject({ all: listOf(conditionField) });
const any = z.strictObject({ any: listOf(conditionField) });
const not = z.strictObject({ not: conditionField });

export const conditionSchemas = [
  comparison,
  all,
  any,
  not,
  z.string().describe('An expression, such as input.amount > 100.'),
];

export function compileCondition(step: StepContext, written: Json, at: DocumentPath): Expression {
  const forms = ['field', 'all', 'any', 'not'].filter((key) => isJsonObject(written) && Object.hasOwn(written, key));
  const [form] = forms;
  if (forms.length > 1) {
    const message = `A condition has one of "field", "all", "any" and "not", and this has ${forms.join(' and ')}.`;
    step.error(at, { code: 'bad_value', message, hint: 'Make them items of one "all".' });
    return literal(false);
  }
  if (form === 'not') {
    return apply('not', compileCondition(step, step.check(not, written, at)?.not ?? null, [...at, form]));
  }
  if (form !== 'all' && form !== 'any') return compileComparison(step, written, at);
  const parts = form === 'all' ? step.check(all, written, at)?.all : step.check(any, written, at)?.any;
  const compiled = (parts ?? []).map((part, index) => compileCondition(step, part, [...at, form, index]));
  return { kind: 'function', name: form, arguments: compiled };
}

function compileComparison(step: StepContext, given: Json, at: DocumentPath): Expression {
  if (typeof given === 'string') return step.variables.test(given, at);
  const written = step.check(comparison, given, at);
  const { op = 'eq', value } = written ?? {};
  const operator = OPERATORS[op];
  if (!written || !operator) return literal(false);
  const field = step.variables.field(written.field, [...at, 'field'], operator.unary);
  const isOpRefused = written.op === undefined && isJsonObject(given) && Boolean(given.op);
  if (operator.unary && value !== undefined && value !== null && value !== true) {
    const hint = 'Remove it. For the opposite test, put the condition under "not".';
    step.warn([...at, 'value'], { code: 'no_effect', message: `"${op}" takes no "value", so it is ignored.`, hint });
  } else if (!operator.unary && value === undefined && !isOpRefused) {
    const hint = 'Add "value", or use the operator "truthy" or "exists".';
    step.error(at, { code: 'missing_key', message: `"${op}" needs a "value" to compare with.`, hint });
  }
  const test = operator.unary
    ? apply(operator.test, field)
    : applyStrictly(operator.test, field, compileOperand(step, operator, value ?? null, [...at, 'value']));
  return operator.negated ? apply('not', test) : test;
}

function compileOperand(step: StepContext, { test }: Operator, value: Json, at: DocumentPath): Expression {
  const operand = step.variables.value(value, at);
  if (!isLiteral(operand)) return operand;
  if (test === 'is_one_of' && !isJsonList(operand.value)) return literal([operand.value]);
  if (test === 'equals' || test === 'is_one_of' || test === 'contains' || value === null) return operand;
  if (typeof operand.value !== 'string' && typeof operand.value !== 'number') {
    const message = '"value" must be text or a number for this operator.';
    step.error(at, { code: 'bad_value', message, hint: 'If it is meant as text, put it in quotes.' });
    return operand;
  }
  if (test === 'matches') checkPattern(step, String(operand.value), at);
  return operand;
}

export function checkPattern(step: StepContext, pattern: string, at: DocumentPath): void {
  const fault = step.faultOf(`pattern ${pattern}`, at, () => patternFault(pattern));
  if (fault !== undefined) {
    step.error(at, {
      code: 'bad_pattern',
      message: `The pattern ${quote(pattern)} cannot be used: ${fault}.`,
      hint: 'Patterns use RE2 syntax, which has no backreferences or lookaround.',
    });
  }
}
