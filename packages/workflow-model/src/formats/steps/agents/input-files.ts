import { apply, literal, lookUp } from '../../../expressions/build.ts';
import type { Expression } from '../../../plan/expression.ts';

/** The input that a reference or an expression names. */
const INPUT = /(?<![\w.])input\.(\w+)/g;

/**
 * The files of an A2A message belong with its text, so a prompt that reads the run's input gets them too. One that names
 * `input.files` has chosen for itself.
 */
export function withInputFiles(written: string, prompt: Expression): Expression {
  const names = written.includes('$') ? [...written.matchAll(INPUT)].map(([, name]) => name) : [];
  if (names.length === 0 || names.includes('files')) return prompt;
  return apply('with_files', prompt, apply('field', lookUp({ kind: 'input' }), literal('files')));
}
