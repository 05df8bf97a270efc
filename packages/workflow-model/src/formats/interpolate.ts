import { literal } from '../expressions/build.ts';
import { type Embedded, findExpressions } from '../expressions/cel/embedded.ts';
import type { Expression } from '../plan/expression.ts';

/** `$$`, or `${...}` with its body and, unless it is left open, its closing brace. */
export const BRACED_REFERENCE = /\$\$|\$\{([^}]*)(\}?)/g;

/**
 * `tokens` matches `$$` and a format's references, which are looked for outside each `${{ }}`. Text that is exactly one
 * reference or expression keeps the value's type.
 */
export function interpolate(
  text: string,
  tokens: RegExp,
  reference: (match: RegExpExecArray) => Expression,
  expression: ((embedded: Embedded) => Expression) | null,
): Expression {
  const parts: Expression[] = [];
  function addPlain(piece: string): void {
    let plain = '';
    let end = 0;
    for (const match of piece.matchAll(tokens)) {
      plain += piece.slice(end, match.index);
      end = match.index + match[0].length;
      if (match[0] === '$$') {
        plain += '$';
        continue;
      }
      if (plain !== '') parts.push(literal(plain));
      plain = '';
      parts.push(reference(match));
    }
    plain += piece.slice(end);
    if (plain !== '') parts.push(literal(plain));
  }
  let done = 0;
  if (expression) {
    for (const embedded of findExpressions(text)) {
      addPlain(text.slice(done, embedded.start));
      parts.push(expression(embedded));
      done = embedded.end;
    }
  }
  addPlain(text.slice(done));
  return parts.length === 1 && parts[0] ? parts[0] : { kind: 'text', parts };
}
