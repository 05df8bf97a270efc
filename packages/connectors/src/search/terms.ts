const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{sc=${script}}`)
  .join('');
const LETTER = '[\\p{L}\\p{N}\\p{M}]';
const WORD = new RegExp(`([${LETTER}&&[${UNSPACED}ー]]+)|[${LETTER}--[${UNSPACED}ー]]+`, 'gv');
const SHORTEST_PREFIX = 3;

/** Without letter case, accents, or the difference between wide and narrow forms. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ς', 'σ')
    .normalize('NFC');
}

/**
 * Splits text into search terms. Scripts without spaces between words, such as Chinese, are cut into overlapping pairs
 * of characters. A file's text also gives its single characters, so that a query of one character can match.
 */
export function termsOf(text: string, role: 'text' | 'query'): string[] {
  const terms: string[] = [];
  for (const [word, unspaced] of fold(text).matchAll(WORD)) {
    if (unspaced === undefined) {
      terms.push(word);
      continue;
    }
    const characters = Array.from(unspaced);
    characters.forEach((character, index) => {
      if (role === 'text' || characters.length === 1) terms.push(character);
      if (index > 0) terms.push(characters[index - 1] + character);
    });
  }
  return terms;
}

/**
 * Whether a term is long enough to match the start of a word. "config" finds "configuration", but "a" does not find
 * every word that begins with it.
 */
export function isPrefix(term: string): boolean {
  return term.length >= SHORTEST_PREFIX;
}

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
  // Removing case and accents changes a text's length, so an offset in the folded line cannot be used in the original.
  let start = 0;
  while (start + SNIPPET < line.length && !fold(line.slice(start, start + SNIPPET - LEAD)).includes(term))
    start += LEAD;
  const part = line.slice(start, start + SNIPPET).replace(/^\p{Cs}|\p{Cs}$/gu, '');
  return `${start > 0 ? '…' : ''}${part}${start + SNIPPET < line.length ? '…' : ''}`;
}
