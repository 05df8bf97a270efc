import { apply, literal } from '../../expressions/build.ts';
import type { Embedded } from '../../expressions/cel/embedded.ts';
import { splitPath } from '../../expressions/read-path.ts';
import type { Expression } from '../../plan/expression.ts';
import { interpolate } from '../interpolate.ts';

/** The prefix of the compiler's own variables. A workflow's references cannot contain it. */
export const HIDDEN = '#';

export const ALL_VARIABLES = apply('omit_prefixed', { kind: 'variables' }, literal(HIDDEN));

const NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_]{0,999}$/u;

/** Each repeat is bounded, since the regular expression engine keeps a stack entry for each. */
const PATH = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]{0,999}(?:\.[\p{L}\p{M}\p{N}_]{1,999}|\[\d{1,15}\]){0,999}`;

/** Braces end a reference, as in `${$name}.txt`. They keep its dollar sign, so that a shell's `${NAME}` stays text. */
const TOKEN = new RegExp(String.raw`\$\$|\$(${PATH})|\$\{\$(${PATH})\}`, 'gu');

export function canBeReferenced(name: string): boolean {
  return NAME.test(name);
}

/**
 * Compiles a text with references. A dot is part of a reference only if a name follows it, and a dollar sign with no
 * name after it is plain text.
 */
export function compileText(
  text: string,
  reference: (segments: string[]) => Expression,
  expression: ((embedded: Embedded) => Expression) | null,
): Expression {
  return interpolate(text, TOKEN, ([, bare, braced = '']) => reference(splitPath(bare ?? braced)), expression);
}

/** Finds a reference in another format's syntax, which this format would silently treat as plain text. */
export function findForeignReference(text: string): string | undefined {
  return /(?<!\$)\$(?:\{(?:env:|(?:input|params|steps)\.)[^{}$]{1,80}\}|\.input\b)/.exec(text)?.[0];
}
