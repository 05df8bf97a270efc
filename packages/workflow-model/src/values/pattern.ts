import { RE2JS } from 're2js';
import { messageOf } from '../belay-error.ts';
import { spend } from './work.ts';

/** The parser recurses, and whether a pattern is valid must not depend on the stack that is left. */
const LONGEST_PATTERN = 2000;
const MOST_CACHED = 200;

const compiled = new Map<string, RE2JS | string>();

/** A regular expression that runs in linear time, or why the text is not one. */
export function compilePattern(pattern: string): RE2JS | string {
  if (pattern.length > LONGEST_PATTERN) return `it is longer than ${LONGEST_PATTERN} characters`;
  const known = compiled.get(pattern);
  if (known !== undefined) return known;
  spend(workToCompile(pattern));
  if (compiled.size >= MOST_CACHED) compiled.clear();
  const fresh = compile(pattern);
  compiled.set(pattern, fresh);
  return fresh;
}

/**
 * A count such as `{500}` is compiled to that many copies, and RE2 lets nested counts multiply up to 1000. A Unicode
 * class such as `\p{L}` brings a large table.
 */
export function workToCompile(pattern: string): number {
  const counts = [...pattern.matchAll(/(\)?)\{(?:\d+,)?(\d+),?\}/g)];
  const copies = (found: RegExpExecArray) => Math.min(Number(found[2]), 1000) || 1;
  const ofGroups = counts.reduce((product, found) => (found[1] ? Math.min(product * copies(found), 1000) : product), 1);
  const size = counts.reduce((sum, found) => sum + (found[1] ? 0 : copies(found)), pattern.length);
  return 10 * size * ofGroups + 5000 * (pattern.match(/\\p/gi)?.length ?? 0);
}

/**
 * How many of a pattern's instructions a match may be at, at once. The copies that a count makes do not add to that if
 * the pattern is anchored and nothing of varying length comes before the count, as in `^.{0,1000}$`.
 */
export function widthOfPattern(pattern: string, program: RE2JS): number {
  const afterChoice = pattern.slice(pattern.search(/[*+?,|]|$/));
  const isNarrow = pattern.startsWith('^') && !/\{|\|/.test(afterChoice);
  return isNarrow ? Math.min(pattern.length, program.programSize()) : program.programSize();
}

export function patternFault(pattern: string): string | undefined {
  const result = compilePattern(pattern);
  return typeof result === 'string' ? result : undefined;
}

function compile(pattern: string): RE2JS | string {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern));
  } catch (error) {
    return JSON.stringify(messageOf(error).replace(/^error parsing regexp: /, '')).slice(1, -1);
  }
}
