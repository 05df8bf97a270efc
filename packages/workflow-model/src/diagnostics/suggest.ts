import { distance } from 'fastest-levenshtein';

/** These bound the work for a document full of long, wrong names. */
const LONGEST_WORD = 64;
const MOST_COMPARED = 2000;

/** The candidate that the word is most likely a typo of, if any is near enough. */
export function suggest(word: string, candidates: Iterable<string>): string | undefined {
  if (word === '' || word.length > LONGEST_WORD) return undefined;
  const wanted = fold(word);
  const tolerated = wanted.length < 4 ? 1 : Math.max(2, Math.floor(wanted.length / 4));
  let best: { candidate: string; cost: number } | undefined;
  let compared = 0;
  for (const candidate of candidates) {
    if (++compared > MOST_COMPARED) break;
    if (candidate.length > 2 * LONGEST_WORD) continue;
    const cost = costOf(wanted, fold(candidate), tolerated);
    if (cost <= tolerated && (!best || cost < best.cost)) best = { candidate, cost };
  }
  return best?.candidate;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const near = suggest(word, candidates);
  return near === undefined ? undefined : `Did you mean "${near}"?`;
}

function fold(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[-_\s]/g, '');
}

function costOf(a: string, b: string, tolerated: number): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const edits = long.length - short.length > tolerated ? Number.POSITIVE_INFINITY : distance(a, b);
  // A word with every letter changed is not a typo, however short it is.
  if (edits <= tolerated && edits < long.length) return edits;
  return short.length >= 4 && long.includes(short) ? tolerated : Number.POSITIVE_INFINITY;
}
