import type { Expression, ReferenceRoot } from '@belay/workflow-model';

const built = new WeakSet<object>();

function mark(expression: Expression): Expression {
  built.add(expression);
  return expression;
}

/** Turns a plain value, with any of the expressions below inside it, into an expression. */
export function expressionOf(value: unknown): Expression {
  if (typeof value !== 'object' || value === null) return { kind: 'literal', value: value as string };
  if (built.has(value)) return value as Expression;
  if (Array.isArray(value)) return { kind: 'list', items: value.map(expressionOf) };
  return { kind: 'object', fields: Object.entries(value).map(([key, field]) => [key, expressionOf(field)]) };
}

function reference(root: ReferenceRoot, path: string[], missing: 'error' | 'null' = 'error') {
  return mark({ kind: 'reference', root, path, missing });
}

export const input = (...path: string[]) => reference({ kind: 'input' }, path);
export const variable = (name: string, ...path: string[]) => reference({ kind: 'variable', name }, path);
export const node = (id: string, ...path: string[]) => reference({ kind: 'node', id }, path);
/** For guards, so a missing field is null. */
export const result = (...path: string[]) => reference({ kind: 'result' }, path, 'null');
export const env = (name: string) => mark({ kind: 'env', name });
export const text = (...parts: unknown[]) => mark({ kind: 'text', parts: parts.map(expressionOf) });
