import type { Expression, FunctionName, ReferenceRoot } from '../plan/expression.ts';
import type { Json } from '../values/json.ts';

export function literal(value: Json): Expression {
  return { kind: 'literal', value };
}

export function isLiteral(expression: Expression): expression is Extract<Expression, { kind: 'literal' }> {
  return expression.kind === 'literal';
}

export function apply(name: FunctionName, ...given: Expression[]): Expression {
  return { kind: 'function', name, arguments: given };
}

/** A function as a step's condition or transform applies it: nothing that is missing or null passes silently. */
export function applyStrictly(name: FunctionName, ...given: Expression[]): Expression {
  return { kind: 'function', name, arguments: given, onMissing: 'fail' };
}

/** A reference that gives null if its path does not exist. */
export function lookUp(root: ReferenceRoot, path: readonly string[] = []): Expression {
  return { kind: 'path', root, path, missing: 'null' };
}

export function variable(name: string, path: readonly string[] = []): Expression {
  return lookUp({ kind: 'variable', name }, path);
}

export function joined(...parts: (string | Expression)[]): Expression {
  return { kind: 'text', parts: parts.map((part) => (typeof part === 'string' ? literal(part) : part)) };
}

export function listing(...items: Expression[]): Expression {
  return { kind: 'list', items };
}

/** A field that is undefined is left out. */
export function mapping(fields: Readonly<Record<string, Expression | undefined>>): Expression {
  return { kind: 'object', fields: Object.entries(fields).flatMap(([key, value]) => (value ? [[key, value]] : [])) };
}
