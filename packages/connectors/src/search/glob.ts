import { BelayError } from '@belay/workflow-model';
import { RE2JS } from 're2js';

export interface Glob {
  /** The folders before the first wildcard. */
  readonly base: string;
  /** How many levels below `base` a match can lie. */
  readonly depth: number;
  /** Wildcards leave out hidden names, unless the glob spells one. */
  readonly seesHidden: boolean;
  /** Takes a path relative to `base`. */
  matches(path: string): boolean;
}

const TOKEN = /(?<=^|[/{,])\*\*(?:\/|$)|\*+|\[[^\]/]+\]|./gsu;

/**
 * Undefined for a plain path. Glob libraries compile to regular expressions that backtrack, and a workflow's patterns
 * have to run in linear time.
 */
export function parseGlob(pattern: string): Glob | undefined {
  const first = pattern.search(/[*?[{]/);
  if (first === -1) return undefined;
  const cut = pattern.lastIndexOf('/', first) + 1;
  const rest = pattern.slice(cut);
  const expression = compile(rest, pattern);
  return {
    base: pattern.slice(0, cut),
    depth: rest.includes('**') ? Number.POSITIVE_INFINITY : rest.split('/').length,
    seesHidden: /(?:^|\/)\{?\.|^\{.*,\./.test(rest),
    matches: (path) => expression.matches(path),
  };
}

function compile(glob: string, pattern: string): RE2JS {
  let braces = 0;
  const source = glob.replace(TOKEN, (token, offset: number) => {
    if (token === '**/') return '(?:.*/)?';
    if (token.startsWith('*')) return offset + 2 === glob.length && /(?:^|\/)\*\*$/.test(glob) ? '.*' : '[^/]*';
    if (token === '?') return '[^/]';
    if (token.startsWith('[') && token.endsWith(']'))
      return token.replaceAll('\\', '\\\\').replace(/^\[[!^](.*)\]$/s, '[^$1/]');
    if (token === '{') {
      braces++;
      return '(?:';
    }
    if (token === '}' && braces > 0) {
      braces--;
      return ')';
    }
    return token === ',' && braces > 0 ? '|' : RE2JS.quote(token);
  });
  try {
    return RE2JS.compile(source, RE2JS.DOTALL);
  } catch {
    throw new BelayError('invalid_arguments', `"${pattern}" is not a valid glob. Check its braces and brackets.`);
  }
}
