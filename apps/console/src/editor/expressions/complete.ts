import { findExpressions, listExpressionFunctions } from '@belay/workflow-model';
import type { Known, Scope } from './scope.ts';

/** A string, which may be left open; a number; a word; a dot; or any other mark. */
const TOKEN = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\d\w*(?:\.\d*)?|\w+|\.\??|\S/g;
const WORD = /^[A-Za-z_]\w*$/;
const KEYWORDS = ['in', 'true', 'false', 'null'];
const BINDS_AN_ITEM = ['map', 'filter', 'all', 'exists', 'exists_one', 'sortBy'];
const KEEPS_THE_SHAPE = ['filter', 'sortBy', 'sort', 'slice', 'reverse', 'distinct', 'orValue'];

export interface Offer {
  readonly label: string;
  readonly detail: string;
  readonly isFunction: boolean;
  readonly insert: string;
  /** How many characters before the caret it replaces. */
  readonly replaces: number;
}

/** What has been typed of the `${{ }}` that a text ends in, if it ends in one. */
export function openExpression(before: string): string | undefined {
  const last = findExpressions(before).at(-1);
  return last && !last.isClosed ? last.source : undefined;
}

/**
 * What may follow the start of an expression. Unless the user has asked, nothing is offered where Enter is more likely
 * to mean a new line: after an operator, or after a name that is complete.
 */
export function offersAfter(typed: string, scope: Scope, { isAsked = false, quote = "'" } = {}): Offer[] {
  const tokens: string[] = typed.match(TOKEN) ?? [];
  const word = /\w$/.test(typed) ? (tokens.pop() ?? '') : '';
  const last = tokens.at(-1) ?? '';
  const dot = last.startsWith('.') ? last : '';
  if (/^["'\d]/.test(word || last)) return [];
  if (!isAsked && !word && !dot && typed !== ' ') return [];
  const { value, names } = follow(tokens, scope);
  const known: Scope = (dot ? value?.fields?.() : names) ?? new Map();
  if (!isAsked && (known.has(word) || KEYWORDS.includes(word))) return [];
  const fits = (name: string) => name.toLowerCase().startsWith(word.toLowerCase());
  const values = [...known].flatMap(([label, { detail }]) => {
    if (!fits(label)) return [];
    const offer = { label, detail, isFunction: false };
    if (WORD.test(label) && !KEYWORDS.includes(label)) return [{ ...offer, insert: label, replaces: word.length }];
    if (!dot || /["'\\]/.test(label)) return [];
    const replaces = typed.length - typed.lastIndexOf('.');
    return [{ ...offer, insert: `[${dot.slice(1)}${quote}${label}${quote}]`, replaces }];
  });
  // Few functions take an object, so they wait for a first letter rather than bury its fields.
  if (dot && !word && known.size > 0) return values;
  const functions = listExpressionFunctions().flatMap(({ name, signature, description, isMethod }) => {
    const isBind = signature.startsWith('cel.');
    const written = isBind && !dot ? `cel.${name}` : name;
    const isInPlace = dot
      ? isBind
        ? tokens.at(-2) === 'cel'
        : name !== 'has' && (isMethod || word !== '')
      : !BINDS_AN_ITEM.includes(name) && (!isMethod || word !== '');
    if (!isInPlace || !fits(written)) return [];
    return [{ label: signature, detail: description, isFunction: true, insert: `${written}(`, replaces: word.length }];
  });
  return [...values, ...functions];
}

/** What is known of a whole expression's value. */
export function knownOf(expression: string, scope: Scope): Known | undefined {
  return follow(expression.match(TOKEN) ?? [], scope).value;
}

/** Reads an unfinished expression, which no parser would take, for the value that it ends in and the names there. */
function follow(tokens: readonly string[], scope: Scope) {
  const brackets: { holder: Known | undefined; call: string; names: Scope }[] = [];
  let names = scope;
  let value: Known | undefined;
  let receiver: Known | undefined;
  for (const [index, token] of tokens.entries()) {
    const before = tokens[index - 1] ?? '';
    if (WORD.test(token)) {
      receiver = before.startsWith('.') ? value : undefined;
      value = (before.startsWith('.') ? value?.fields?.() : names)?.get(token);
    } else if (token === '(' || token === '[') {
      brackets.push({ holder: token === '(' ? receiver : value, call: before, names });
      if (token === '(' && [...BINDS_AN_ITEM, 'bind'].includes(before) && tokens[index + 2] === ',')
        names = new Map(names).set(tokens[index + 1] ?? '', receiver?.item?.() ?? { detail: '' });
      value = undefined;
    } else if (token === ')' || token === ']') {
      const { holder, call = '', names: outer = names } = brackets.pop() ?? {};
      names = outer;
      if (token === ']' && /^["']/.test(before)) value = holder?.fields?.().get(before.slice(1, -1));
      else if (token === ']' || call === 'first' || call === 'last') value = holder?.item?.();
      else value = KEEPS_THE_SHAPE.includes(call) ? holder : undefined;
    } else if (!token.startsWith('.')) value = undefined;
  }
  return { value, names };
}
