import { fold, termsOf } from './terms.ts';

const SNIPPET = 240;
const LEAD = 60;

/** The first of the lines that hold the most of `terms`, cut to the part around a match if it is long. */
export function bestLine(text: string, terms: readonly string[]): { snippet: string; line_number: number } {
  const wanted = new Set(terms);
  let best = { line: '', index: 0, hits: new Set<string>() };
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line === '') continue;
    const hits = new Set(termsOf(line, 'text').filter((term) => wanted.has(term)));
    if (hits.size > best.hits.size) best = { line, index, hits };
    if (hits.size === wanted.size) break;
  }
  const [first = ''] = best.hits;
  return { snippet: around(best.line.trim(), first), line_number: best.index + 1 };
}

function around(line: string, term: string): string {
  if (line.length <= SNIPPET) return line;
  // Folding changes lengths, so an offset in the folded line says little about this one.
  let start = 0;
  while (start + SNIPPET < line.length && !fold(line.slice(start, start + SNIPPET - LEAD)).includes(term))
    start += LEAD;
  const part = line.slice(start, start + SNIPPET).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${start > 0 ? '…' : ''}${part}${start + SNIPPET < line.length ? '…' : ''}`;
}
