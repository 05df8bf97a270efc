import jsep from 'jsep';
import type { ComparisonFunction } from '../../../plan/expression.ts';
import type { Json } from '../../../values/json.ts';
import { readNumber } from '../../../values/numbers.ts';

export type Operand =
  { readonly kind: 'value'; readonly value: Json } | { readonly kind: 'path'; readonly path: readonly string[] };

export type Term =
  | Operand
  | { readonly kind: 'not'; readonly term: Term }
  | { readonly kind: 'all' | 'any'; readonly left: Term; readonly right: Term }
  | { readonly kind: 'compare'; readonly by: ComparisonFunction; readonly left: Operand; readonly right: Operand };

/** These bound the depth of the tree, and the plan, which grows with the square of the number of tests. */
const LONGEST = 500;
const MOST_TESTS = 16;

const COMPARISONS = new Map<string, ComparisonFunction>([
  ['==', 'equals'],
  ['===', 'equals'],
  ['!=', 'equals'],
  ['!==', 'equals'],
  ['>', 'greater_than'],
  ['>=', 'at_least'],
  ['<', 'less_than'],
  ['<=', 'at_most'],
]);

jsep.addBinaryOp('or', jsep.binary_ops['||'] ?? 1);
jsep.addBinaryOp('and', jsep.binary_ops['&&'] ?? 2);
jsep.addUnaryOp('not');
for (const word of ['TRUE', 'True', 'FALSE', 'False']) jsep.addLiteral(word, word.startsWith('T'));
// There is no arithmetic, and paths hold slugs and indexes: `steps.load-data.rows.0`.
for (const character of '-0123456789') jsep.addIdentifierChar(character);

/** Parses a condition. Undefined if the text is English, or anything else that is not clearly a true-or-false test. */
export function parseCondition(text: string): Term | undefined {
  const node = parse(text);
  const term = node && toCondition(node);
  return term && countTests(term) <= MOST_TESTS ? term : undefined;
}

function countTests(term: Term): number {
  if (term.kind === 'not') return countTests(term.term);
  return term.kind === 'all' || term.kind === 'any' ? countTests(term.left) + countTests(term.right) : 1;
}

export function parseOperand(text: string): Operand | undefined {
  const node = parse(text);
  return node && toOperand(node);
}

function parse(text: string): jsep.Expression | undefined {
  if (text.length > LONGEST) return undefined;
  try {
    // Also accept references in the forms that `with` and other workflow tools use.
    return jsep(
      text.replace(/("[^"]*"|'[^']*')|\$\{\{?([^{}]*)\}\}?/g, (whole, quoted, body) => (quoted ? whole : `(${body})`)),
    );
  } catch {
    return undefined;
  }
}

function is<Type extends jsep.ExpressionType>(
  node: jsep.Expression,
  type: Type,
): node is Extract<jsep.CoreExpression, { type: Type }> {
  return node.type === type;
}

function toCondition(node: jsep.Expression): Term | undefined {
  if (is(node, 'UnaryExpression'))
    return ['!', 'not'].includes(node.operator) ? negated(toCondition(node.argument)) : undefined;
  if (!is(node, 'BinaryExpression')) {
    const operand = toOperand(node);
    // A quoted sentence or a number is not accepted as a test, since it would always be true.
    return operand?.kind === 'value' && typeof operand.value !== 'boolean' ? undefined : operand;
  }
  const { operator } = node;
  if (['&&', 'and', '||', 'or'].includes(operator)) {
    const [left, right] = [toCondition(node.left), toCondition(node.right)];
    return left && right && { kind: ['&&', 'and'].includes(operator) ? 'all' : 'any', left, right };
  }
  // The parser binds `not` as tightly as `!`, and people mean `not (a == b)`.
  if (is(node.left, 'UnaryExpression') && node.left.operator === 'not') {
    return negated(toCondition({ ...node, left: node.left.argument }));
  }
  const [by, left, right] = [COMPARISONS.get(operator), toOperand(node.left), toOperand(node.right)];
  if (!by || !left || !right || (left.kind === 'value' && right.kind === 'value')) return undefined;
  const comparison = { kind: 'compare', by, left, right } as const;
  return operator.startsWith('!') ? negated(comparison) : comparison;
}

function negated(term: Term | undefined): Term | undefined {
  return term && { kind: 'not', term };
}

function toOperand(node: jsep.Expression): Operand | undefined {
  if (is(node, 'Literal')) {
    const { value } = node;
    if (value instanceof RegExp || (typeof value === 'string' && value.includes('${'))) return undefined;
    return { kind: 'value', value: typeof value === 'number' ? readNumber(node.raw) : value };
  }
  if (is(node, 'ArrayExpression')) {
    const values = node.elements.flatMap((element) => {
      const item = element && toOperand(element);
      return item?.kind === 'value' ? [item.value] : [];
    });
    return values.length === node.elements.length ? { kind: 'value', value: values } : undefined;
  }
  const path = toPath(node);
  if (!path?.[0]?.startsWith('-')) return path && { kind: 'path', path };
  return /^-\d+(\.\d+)?$/.test(path.join('.')) ? { kind: 'value', value: readNumber(path.join('.')) } : undefined;
}

function toPath(node: jsep.Expression): string[] | undefined {
  if (is(node, 'Identifier')) return [node.name];
  if (!is(node, 'MemberExpression')) return undefined;
  const { computed, property } = node;
  const holder = toPath(node.object);
  if (computed) return holder && is(property, 'Literal') ? [...holder, keyOf(property)] : undefined;
  return holder && is(property, 'Identifier') ? [...holder, property.name] : undefined;
}

function keyOf({ value, raw }: jsep.Literal): string {
  return String(typeof value === 'number' ? readNumber(raw) : value);
}
