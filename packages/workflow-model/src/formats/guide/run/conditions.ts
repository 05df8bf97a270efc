import type { DocumentPath } from '../../../diagnostics/report.ts';
import { apply, literal } from '../../../expressions/build.ts';
import { type Guarded, type Names, resolvePath } from './names.ts';
import { type Operand, parseCondition, type Term } from './parse-expression.ts';
import { ALWAYS, allOf, isAlways, not } from './sequence.ts';

const FALSY = literal([null, false, 0, '', [], {}]);

export interface Condition extends Guarded {
  /** The bare names that stand alone as tests. English such as "ready" looks like this. */
  readonly doubtful: readonly string[];
  readonly bare: readonly string[];
}

/** Undefined for English. Text that only looks like an expression names things that are not there, so `defined` fails. */
export function compileCondition(names: Names, text: string, at: DocumentPath): Condition | undefined {
  const doubtful: string[] = [];
  const bare: string[] = [];

  function operand(written: Operand, other?: Operand): Guarded {
    if (written.kind === 'value') return { value: literal(written.value), defined: ALWAYS };
    const { valueOrNull, found, defined, isBare } = resolvePath(names, written.path, at);
    if (isBare) for (const list of other ? [bare] : [bare, doubtful]) list.push(written.path[0] ?? '');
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
  return term && { ...compile(term), doubtful, bare };
}
