import type { DocumentPath } from '../diagnostics/report.ts';
import { isLiteral, literal } from '../expressions/build.ts';
import type { Expression } from '../plan/expression.ts';
import type { Checking } from '../shape/check-shape.ts';
import { isJsonList, type Json } from '../values/json.ts';
import { noticeArithmetic } from './compile-expression.ts';

/** Compiles a value whose texts may hold references at any depth. A part that holds none becomes one literal. */
export function compileValue(
  whole: Json,
  at: DocumentPath,
  compileText: (text: string, path: DocumentPath) => Expression,
  checking?: Checking,
): Expression {
  const path = [...at];

  function child(segment: string | number, value: Json): Expression {
    path.push(segment);
    const expression = compile(value);
    path.pop();
    return expression;
  }

  function compile(value: Json): Expression {
    if (typeof value === 'string' && checking) noticeArithmetic(checking, value, path);
    if (typeof value === 'string' && value.includes('$')) return compileText(value, [...path]);
    if (typeof value !== 'object' || value === null) return literal(value);
    if (isJsonList(value)) {
      const items = value.map((item, index) => child(index, item));
      return items.every(isLiteral) ? literal(items.map((item) => item.value)) : { kind: 'list', items };
    }
    const fields = Object.entries(value).map(([key, item]) => [key, child(key, item)] as const);
    const constants = fields.flatMap(([key, item]) => (isLiteral(item) ? [[key, item.value] as const] : []));
    return constants.length === fields.length ? literal(Object.fromEntries(constants)) : { kind: 'object', fields };
  }

  return compile(whole);
}
