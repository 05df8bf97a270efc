export const OPENING = '${{';

/** A `${{ }}` inside a text. */
export interface Embedded {
  /** The offsets of its `$`, and just after its `}}`. */
  readonly start: number;
  readonly end: number;
  /** What is between the braces, which begins `OPENING.length` after `start`. */
  readonly source: string;
  readonly isClosed: boolean;
}

/** Finds each `${{ }}` of a text. `$$` is a literal dollar sign, so `$${{` opens none. */
export function findExpressions(text: string): Embedded[] {
  if (!text.includes(OPENING)) return [];
  const found: Embedded[] = [];
  const marks = /\$\$|\$\{\{/g;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '$$') continue;
    const closing = closingOf(text, marks.lastIndex);
    const end = closing < 0 ? text.length : closing + 2;
    const source = text.slice(marks.lastIndex, closing < 0 ? end : closing);
    found.push({ start: mark.index, end, source, isClosed: closing >= 0 });
    marks.lastIndex = end;
  }
  return found;
}

/** The first `}}` that is outside the expression's own quotes and braces, or -1. */
function closingOf(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (character === '"' || character === "'") at = endOfQuoted(text, at);
    else if (character === '{') depth++;
    else if (character === '}' && depth > 0) depth--;
    else if (text.startsWith('}}', at)) return at;
  }
  return -1;
}

function endOfQuoted(text: string, start: number): number {
  const single = text.charAt(start);
  const mark = text.startsWith(single.repeat(3), start) ? single.repeat(3) : single;
  let at = start + mark.length;
  while (at < text.length && !text.startsWith(mark, at)) at += text[at] === '\\' ? 2 : 1;
  return at + mark.length - 1;
}

/** The expression that is the whole of a text, apart from white space such as the line end that YAML's `>` adds. */
export function soleExpression(text: string, found = findExpressions(text)): Embedded | undefined {
  const [only] = found;
  return only && text.slice(0, only.start).trim() === '' && text.slice(only.end).trim() === '' ? only : undefined;
}

/** Where a condition goes, the text is an expression, with or without `${{ }}` around it. */
export function conditionIn(text: string): { source: string; offset: number } {
  const sole = soleExpression(text);
  return sole?.isClosed ? { source: sole.source, offset: sole.start + OPENING.length } : { source: text, offset: 0 };
}
