import type { DocumentPath } from '../../../diagnostics/report.ts';
import { apply, literal } from '../../../expressions/build.ts';
import { type Guarded, type Names, resolvePath } from './names.ts';
import { type Operand, parseCondition, type Term } from './parse-expression.ts';
import { ALWAYS, allOf, isAlways, not } from './sequence.ts';

const FALSY = literal([null, false, 0, '', [], {}]);

export interface Condition extends Guarded {
  /**
   * The bare names that are a whole test by themselves. Such a name, like "ready", may be an English word and not a
   * variable.
   */
  readonly standalone: readonly string[];
  readonly bare: readonly string[];
}

/**
 * Compiles a condition, or gives undefined if it is written in English. English that happens to parse as an expression
 * names things that do not exist, so its `defined` is false at run time.
 */
export function compileCondition(names: Names, text: string, at: DocumentPath): Condition | undefined {
  const standalone: string[] = [];
  const bare: string[] = [];

  function operand(written: Operand, other?: Operand): Guarded {
    if (written.kind === 'value') return { value: literal(written.value), defined: ALWAYS };
    const { valueOrNull, found, defined, isBare } = resolvePath(names, written.path, at);
    if (isBare) for (const list of other ? [bare] : [bare, standalone]) list.push(written.path[0] ?? '');
    // Comparing with null is how one asks whether a field is there.
    const mayBeMissing = other?.kind === 'value' && other.value === null;
    return { value: valueOrNull, defined: mayBeMissing ? (isBare ? defined : ALWAYS) : found };
  }

  function compile(term: Term): Guarded {
    switch (term.kind) {
      case 'value':
      case 'path': {
        const { value, defined } = operand(term);
        return { value: not(apply('is_one_of', value, FALSY)), defined };
      }
      case 'not': {
        const { value, defined } = compile(term.term);
        return { value: not(value), defined };
      }
      case 'compare': {
        const [left, right] = [operand(term.left, term.right), operand(term.right, term.left)];
        return { value: apply(term.by, left.value, right.value), defined: allOf([left.defined, right.defined]) };
      }
      case 'all':
      case 'any': {
        const [left, right] = [compile(term.left), compile(term.right)];
        const isDecided = term.kind === 'any' ? left.value : not(left.value);
        const rest = isAlways(right.defined) ? ALWAYS : apply('any', isDecided, right.defined);
        return { value: apply(term.kind, left.value, right.value), defined: allOf([left.defined, rest]) };
      }
    }
  }

  const term = parseCondition(text);
  return term && { ...compile(term), standalone, bare };
}
