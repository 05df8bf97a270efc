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

/** The expression that is the whole of a text. */
export function soleExpression(text: string, [first] = findExpressions(text)): Embedded | undefined {
  return first?.start === 0 && first.end === text.length ? first : undefined;
}

/** Where a condition goes, the text is an expression, with or without `${{ }}` around it. */
export function conditionIn(text: string): { source: string; offset: number } {
  const sole = soleExpression(text.trim());
  if (!sole?.isClosed) return { source: text, offset: 0 };
  return { source: sole.source, offset: text.indexOf(OPENING) + OPENING.length };
}

/** The text with a space in place of each expression and each `$$`. A `$` that is left is likely a mistake. */
export function outsideExpressions(text: string): string {
  const found = findExpressions(text);
  const parts = [0, ...found.map(({ end }) => end)].map((from, index) => text.slice(from, found[index]?.start));
  return parts.join(' ').replaceAll('$$', ' ');
}
