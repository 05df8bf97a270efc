import { BelayError } from '../belay-error.ts';
import type { Expression, Reference, ReferenceRoot } from '../plan/expression.ts';
import type { Json, JsonObject } from '../values/json.ts';
import { interpret } from './cel/interpret.ts';
import type { Meter } from './cel/meter.ts';
import { applyFunction } from './functions/index.ts';
import { describeHolder, missingValue } from './missing-values.ts';
import { readPath } from './read-path.ts';
import { EXACT, ROUNDING } from './value-rules.ts';

/** What an expression can see. */
export interface Scope {
  readonly now: number;
  /** The longest text that an expression may build. */
  readonly maxTextLength: number;
  /** Counts the work of CEL expressions. Without it, each has an allowance of its own. */
  readonly meter?: Meter;
  lookup(root: ReferenceRoot): Json | undefined;
  variables(): JsonObject;
  /** Puts a warning on the step that is being run. */
  readonly warn?: (message: string) => void;
}

/**
 * The value of an expression. A failure is thrown as a `BelayError`, which the engine turns into the step's failure.
 * Text in a value that looks like a reference is never expanded.
 */
export function evaluate(expression: Expression, scope: Scope): Json {
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'path':
    case 'reference':
      return resolve(expression, scope);
    case 'now':
      return new Date(scope.now).toISOString();
    case 'variables':
      return scope.variables();
    case 'env':
      return `\${env:${expression.name}}`;
    case 'text':
      return joinText(expression.parts, scope);
    case 'function':
    case 'apply':
      return applyFunction(expression, (argument) => evaluate(argument, scope), scope.warn);
    case 'cel':
      return evaluateCel(expression, scope);
    case 'list':
      return expression.items.map((item) => evaluate(item, scope));
    case 'object':
      // fromEntries defines its keys, so `__proto__` stays an ordinary field.
      return Object.fromEntries(expression.fields.map(([key, value]) => [key, evaluate(value, scope)]));
  }
}

function evaluateCel(expression: Extract<Expression, { kind: 'cel' }>, scope: Scope): Json {
  const { source, names, inputs, optionalFields, isCondition } = expression;
  const lookUp = (name: string) => {
    const [, value] = names.find(([bound]) => bound === name) ?? [];
    return value && evaluate(value, scope);
  };
  const { now, maxTextLength: maxSize, meter } = scope;
  return interpret(source, lookUp, { now, maxSize, meter, optionalInputs: inputs, optionalFields, isCondition });
}

/** One part of a longer text. An optional reference whose value is missing gives empty text. */
export function evaluateTextPart(part: Expression, scope: Scope): string {
  const value = evaluate(part, scope);
  if (value === null && 'missing' in part && part.missing !== 'error') return '';
  return asText(value);
}

export function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function joinText(parts: readonly Expression[], scope: Scope): string {
  let text = '';
  for (const part of parts) {
    text += evaluateTextPart(part, scope);
    if (text.length > scope.maxTextLength) {
      throw new BelayError('limit_exceeded', `A text grew past ${scope.maxTextLength} bytes (limits.result_size).`);
    }
  }
  return text;
}

function resolve(reference: Reference, scope: Scope): Json {
  const { parse } = reference.kind === 'path' ? EXACT : ROUNDING;
  const result = readPath(scope.lookup(reference.root) ?? null, reference.path, parse);
  if (result.found) return result.value;
  if (reference.missing === 'null') return null;
  if (reference.missing !== 'error') return missingValue(reference, result, scope.warn);
  const holder = [rootName(reference.root), ...reference.path.slice(0, result.depth)].join('.');
  const wanted = JSON.stringify(reference.path[result.depth]);
  throw new BelayError('missing_field', `${holder} has no field ${wanted}: ${describeHolder(result.holder)}.`);
}

function rootName(root: ReferenceRoot): string {
  switch (root.kind) {
    case 'input':
      return "The run's input";
    case 'launch':
      return "The run's launch";
    case 'result':
      return 'The result';
    case 'variable':
      return root.name;
    case 'node':
      return root.id;
  }
}
