import { literal } from '../expressions/build.ts';
import type { Expression } from '../plan/expression.ts';

/** `$$`, or `${...}` with its body and, unless it is left open, its closing brace. */
export const BRACED_REFERENCE = /\$\$|\$\{([^}]*)(\}?)/g;

/** `tokens` matches `$$` and a format's references. Text that is exactly one reference keeps the value's type. */
export function interpolate(
  text: string,
  tokens: RegExp,
  reference: (match: RegExpExecArray) => Expression,
): Expression {
  const parts: Expression[] = [];
  let plain = '';
  let end = 0;
  for (const match of text.matchAll(tokens)) {
    plain += text.slice(end, match.index);
    end = match.index + match[0].length;
    if (match[0] === '$$') {
      plain += '$';
      continue;
    }
    if (plain !== '') parts.push(literal(plain));
    plain = '';
    parts.push(reference(match));
  }
  plain += text.slice(end);
  if (plain !== '') parts.push(literal(plain));
  return parts.length === 1 && parts[0] ? parts[0] : { kind: 'text', parts };
}
