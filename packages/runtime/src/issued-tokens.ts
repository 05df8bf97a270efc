/** Counted over all spellings. The tokens that were used longest ago are forgotten first. */
const MOST_CHARACTERS = 16 * 2 ** 20;
const MOST_TOKENS = 20_000;
/** Tokens are looked up by this many of their last characters, at seven bits each. JWTs all begin alike. */
const ENDING = 4;
const ENDING_BITS = 2 ** (7 * ENDING) - 1;

interface Token {
  readonly name: string;
  readonly value: string;
}

/** A secret as it is, and as it is escaped for JSON and for a URL. */
export function spellingsOf(value: string): string[] {
  return [...new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())])];
}

/** The OAuth tokens that a process has seen. Searching a text for them takes one pass, however many there are. */
export class IssuedTokens {
  /** By value, with the least recently used first. */
  readonly #tokens = new Map<string, Token>();
  readonly #byEnding = new Map<number, Map<string, Token>>();
  #characters = 0;

  get isEmpty(): boolean {
    return this.#tokens.size === 0;
  }

  add(token: Token): void {
    if (token.value.length < ENDING) return;
    const isKnown = this.#tokens.delete(token.value);
    this.#tokens.set(token.value, token);
    if (isKnown) return;
    for (const spelling of spellingsOf(token.value)) {
      const ending = endingOf(spelling);
      this.#byEnding.set(ending, (this.#byEnding.get(ending) ?? new Map<string, Token>()).set(spelling, token));
      this.#characters += spelling.length;
    }
    for (const oldest of this.#tokens.keys()) {
      if (this.#tokens.size <= MOST_TOKENS && this.#characters <= MOST_CHARACTERS) break;
      this.#forget(oldest);
    }
  }

  /** Undefined if the text holds none. */
  foundIn(text: string): Token[] | undefined {
    if (this.isEmpty) return undefined;
    let found: Set<Token> | undefined;
    let ending = 0;
    for (let index = 0; index < text.length; index++) {
      ending = shifted(ending, text.charCodeAt(index));
      const candidates = this.#byEnding.get(ending);
      if (!candidates) continue;
      for (const [spelling, token] of candidates)
        if (text.endsWith(spelling, index + 1)) (found ??= new Set()).add(token);
    }
    return found && [...found];
  }

  #forget(value: string): void {
    this.#tokens.delete(value);
    for (const spelling of spellingsOf(value)) {
      const ending = endingOf(spelling);
      const candidates = this.#byEnding.get(ending);
      candidates?.delete(spelling);
      if (candidates?.size === 0) this.#byEnding.delete(ending);
      this.#characters -= spelling.length;
    }
  }
}

/** There is one for the process, so that every mask has the tokens, whenever and wherever it was made. */
export const issuedTokens = new IssuedTokens();

function shifted(ending: number, character: number): number {
  return ((ending << 7) | (character & 127)) & ENDING_BITS;
}

function endingOf(text: string): number {
  let ending = 0;
  for (let index = text.length - ENDING; index < text.length; index++) ending = shifted(ending, text.charCodeAt(index));
  return ending;
}
