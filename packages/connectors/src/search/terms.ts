const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{sc=${script}}`)
  .join('');
const LETTER = '[\\p{L}\\p{N}\\p{M}]';
const WORD = new RegExp(`([${LETTER}&&[${UNSPACED}ー]]+)|[${LETTER}--[${UNSPACED}ー]]+`, 'gv');
const SHORTEST_PREFIX = 3;

/** Without letter case, accents, or the difference between wide and narrow forms. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('ς', 'σ')
    .normalize('NFC');
}

/**
 * Scripts that do not set their words apart are cut into overlapping pairs of characters. A text also gives its
 * single characters, which only a query of one character asks for.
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

/** So that "config" finds "configuration", while "a" does not find every word that begins with it. */
export function isPrefix(term: string): boolean {
  return term.length >= SHORTEST_PREFIX;
}
