import { hash } from 'node:crypto';

/** Each spelling of a token counts. Those that were used longest ago are forgotten first. */
const MOST_FINGERPRINTS = 50_000;
/** Tokens are looked for by this many of their last characters, at seven bits each. JWTs all begin alike. */
const ENDING = 4;
const ENDING_BITS = 2 ** (7 * ENDING) - 1;

/** Enough to find a token in a text, and not enough to use it. So it may be sent to other processes. */
export interface TokenFingerprint {
  /** For its mask. */
  readonly name: string;
  readonly ending: number;
  readonly length: number;
  readonly digest: string;
}

interface Token {
  readonly name: string;
  readonly value: string;
}

/** A secret as it is, and as it is escaped for JSON and for a URL. */
export function spellingsOf(value: string): string[] {
  return [...new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())])];
}

/** The OAuth tokens that a process has used or heard of. Searching a text takes one pass, however many there are. */
export class IssuedTokens {
  /** By digest, with the least recently used first. */
  readonly #known = new Map<string, TokenFingerprint>();
  /** By ending: how many tokens there are of each length. */
  readonly #lengths = new Map<number, Map<number, number>>();
  readonly #listeners = new Set<(fingerprint: TokenFingerprint) => void>();

  /** Notes that this process is about to use the token. */
  add({ name, value }: Token): void {
    if (value.length < ENDING) return;
    for (const spelling of spellingsOf(value)) {
      const fingerprint = { name, ending: endingOf(spelling), length: spelling.length, digest: digestOf(spelling) };
      if (this.learn(fingerprint)) for (const listener of this.#listeners) listener(fingerprint);
    }
  }

  /** Hears of what `add` finds to be new, until the returned function is called. */
  onAdded(listener: (fingerprint: TokenFingerprint) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** True if it is new. */
  learn(fingerprint: TokenFingerprint): boolean {
    const isKnown = this.#known.delete(fingerprint.digest);
    this.#known.set(fingerprint.digest, fingerprint);
    if (isKnown) return false;
    this.#count(fingerprint, 1);
    for (const oldest of this.#known.values()) {
      if (this.#known.size <= MOST_FINGERPRINTS) break;
      this.#known.delete(oldest.digest);
      this.#count(oldest, -1);
    }
    return true;
  }

  /** The tokens as the text spells them. Undefined if it holds none. */
  foundIn(text: string): Token[] | undefined {
    if (this.#known.size === 0) return undefined;
    let found: Map<string, Token> | undefined;
    let ending = 0;
    for (let end = 1; end <= text.length; end++) {
      ending = shifted(ending, text.charCodeAt(end - 1));
      const lengths = this.#lengths.get(ending);
      if (!lengths) continue;
      for (const length of lengths.keys()) {
        const value = text.slice(Math.max(end - length, 0), end);
        const name = this.#known.get(digestOf(value))?.name;
        if (name !== undefined) (found ??= new Map()).set(value, { name, value });
      }
    }
    return found && [...found.values()];
  }

  #count({ ending, length }: TokenFingerprint, change: 1 | -1): void {
    const lengths = this.#lengths.get(ending) ?? new Map<number, number>();
    const count = (lengths.get(length) ?? 0) + change;
    if (count > 0) lengths.set(length, count);
    else lengths.delete(length);
    if (lengths.size > 0) this.#lengths.set(ending, lengths);
    else this.#lengths.delete(ending);
  }
}

/** There is one for the process, so that every mask has the tokens, whenever and wherever it was made. */
export const issuedTokens = new IssuedTokens();

function digestOf(text: string): string {
  return hash('sha256', text, 'base64');
}

function shifted(ending: number, character: number): number {
  return ((ending << 7) | (character & 127)) & ENDING_BITS;
}

function endingOf(text: string): number {
  let ending = 0;
  for (let index = text.length - ENDING; index < text.length; index++) ending = shifted(ending, text.charCodeAt(index));
  return ending;
}
