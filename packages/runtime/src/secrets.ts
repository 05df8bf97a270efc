import { BelayError, escapePattern, isJsonList, isJsonObject, type Json, type Plan } from '@belay/workflow-model';
import { issuedTokens, spellingsOf } from './issued-tokens.ts';

/** A value to mask. Its mask carries its name, if it has one: `[secret:CRM_TOKEN]`. */
export type Secret = string | { readonly name: string; readonly value: string };

/** Picks the secrets among the variables that a workflow reads. */
type PlanSecrets = (plan: Plan, env: Readonly<Record<string, string | undefined>>) => readonly Secret[];

/** Matches a mask such as `[secret:NAME]`, even if a step has changed its case or a model has URL-encoded it. */
const NAMED_MASK = /(?:\[|%5B)secret(?::|%3A)([\w.-]{1,100})(?:\]|%5D)/i;

/** A shorter secret turns up inside other words by chance, so it is masked only where it stands alone. */
const SHORTEST_INSIDE_WORDS = 8;
/** A word also starts after an escape such as `\n` or `%20`, although that ends in a letter or a digit. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))`;
const WORD_END = String.raw`(?![A-Za-z\d])`;

const everyVariable: PlanSecrets = (plan, env) => plan.env.map((name) => ({ name, value: env[name] ?? '' }));

function valueOfSecret(secret: Secret): string {
  return typeof secret === 'string' ? secret : secret.value;
}

/**
 * The secret's name in the first mask found in the value's strings or keys. It also finds masks that another process
 * made.
 */
export function findMask(value: Json): string | undefined {
  return NAMED_MASK.exec(JSON.stringify(value))?.[1];
}

/** Replaces the given secrets and the OAuth tokens that this process has seen, also where they were escaped for JSON or for a URL. */
export class SecretMask {
  readonly #secrets: readonly Secret[];
  readonly #planSecrets: PlanSecrets;
  /** The mask for each spelling of each secret. */
  readonly #masks = new Map<string, string>();
  /** Longest first, so that a secret which contains another leaves nothing behind. */
  readonly #spellings: readonly string[];
  readonly #pattern: RegExp;

  /** If two secrets have the same value, the mask has the first one's name. */
  constructor(secrets: readonly Secret[], planSecrets = everyVariable) {
    this.#secrets = secrets;
    this.#planSecrets = planSecrets;
    for (const secret of secrets) {
      const value = valueOfSecret(secret);
      for (const spelling of spellingsOf(value)) {
        if (spelling !== '' && !this.#masks.has(spelling)) this.#masks.set(spelling, maskOf(secret));
      }
    }
    this.#spellings = [...this.#masks.keys()].toSorted((a, b) => b.length - a.length);
    // Masks are matched too and left as they are, so that a password such as "secret" is not found inside one.
    const choices = [...this.#spellings.map(patternOf), ...[...new Set(this.#masks.values())].map(escapePattern)];
    this.#pattern = new RegExp(choices.join('|'), 'g');
  }

  /** Adds the secrets that a workflow's own calls, servers and webhooks take from the environment. */
  forPlan(...source: Parameters<PlanSecrets>): SecretMask {
    const more = this.#planSecrets(...source);
    return more.length === 0 ? this : new SecretMask([...this.#secrets, ...more], this.#planSecrets);
  }

  text(text: string): string {
    const tokens = issuedTokens.foundIn(text);
    return (tokens ? new SecretMask([...this.#secrets, ...tokens]) : this).withoutGiven(text);
  }

  /** Masks only the secrets that it was made with. */
  withoutGiven(text: string): string {
    if (!this.#spellings.some((secret) => text.includes(secret))) return text;
    return text.replace(this.#pattern, (found) => this.#masks.get(found) ?? found);
  }

  /** Masks text that arrives in pieces. An ending that could begin a secret is held back, until `null` ends the text. */
  stream(): (piece: string | null) => string {
    let held = '';
    return (piece) => {
      const text = held + (piece ?? '');
      const cut = piece === null ? text.length : this.#safeLength(text);
      held = text.slice(cut);
      return this.text(text.slice(0, cut));
    };
  }

  value(value: Json): Json {
    return this.#occursIn(value) ? this.#copy(value) : value;
  }

  /** How much of the text can be masked now, whatever follows it. */
  #safeLength(text: string): number {
    let cut = Math.max(text.length - (this.#spellings[0]?.length ?? 0), 0);
    while (cut < text.length && !this.#spellings.some((secret) => secret.startsWith(text.slice(cut)))) cut++;
    const split = [...text.matchAll(this.#pattern)].find(
      ({ 0: found, index }) => index < cut && cut < index + found.length,
    );
    return split?.index ?? cut;
  }

  #occursIn(value: Json): boolean {
    if (typeof value === 'string')
      return this.#spellings.some((secret) => value.includes(secret)) || issuedTokens.foundIn(value) !== undefined;
    if (typeof value === 'number') return this.#masks.has(String(value));
    if (isJsonList(value)) return value.some((item) => this.#occursIn(item));
    return (
      isJsonObject(value) && Object.keys(value).some((key) => this.#occursIn(key) || this.#occursIn(value[key] ?? null))
    );
  }

  #copy(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (isJsonList(value)) return value.map((item) => this.#copy(item));
    if (!isJsonObject(value)) return (typeof value === 'number' && this.#masks.get(String(value))) || value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.#copy(item)]));
  }
}

function maskOf(secret: Secret): string {
  return typeof secret === 'string' ? '[secret]' : `[secret:${secret.name.replace(/[^\w.-]/g, '_').slice(0, 100)}]`;
}

function patternOf(spelling: string): string {
  const literal = escapePattern(spelling);
  return spelling.length >= SHORTEST_INSIDE_WORDS ? literal : WORD_START + literal + WORD_END;
}

/**
 * Shorter secrets are not looked for. A refusal would confirm a guessed value, and one request can hold many guesses.
 */
const SHORTEST_REFUSED = 16;

/** Refuses documents, inputs and answers that contain a configured secret, since they are stored and shown unmasked. */
export class SecretGuard {
  readonly #mask: SecretMask;

  constructor(secrets: readonly Secret[]) {
    this.#mask = new SecretMask(secrets.filter((secret) => valueOfSecret(secret).length >= SHORTEST_REFUSED));
  }

  /** The message says neither which secret it is nor where. */
  check(what: string, ...texts: string[]): void {
    if (texts.every((text) => this.#mask.withoutGiven(text) === text)) return;
    throw new BelayError(
      'contains_secret',
      `${what} holds the value of a configured secret, and would be stored in clear. Take it out: a server gets its secrets from belay.yaml, and a workflow can name one as \${env:NAME}.`,
    );
  }
}
