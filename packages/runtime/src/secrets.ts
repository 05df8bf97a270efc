import { isJsonList, isJsonObject, type Json } from '@belay/workflow-model';

const MASK = '[secret]';
/** A shorter value is a flag or a number rather than a secret, and masking it would corrupt ordinary results. */
const SHORTEST_SECRET = 8;

/** Replaces secret values, also where they were escaped for JSON or for a URL. */
export class SecretMask {
  readonly #secrets: readonly string[];
  readonly #spellings: readonly string[];

  constructor(secrets: readonly string[]) {
    this.#secrets = secrets;
    const spellings = secrets
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())]);
    // Longest first, so that a secret which contains another leaves nothing behind.
    this.#spellings = [...new Set(spellings)].toSorted((a, b) => b.length - a.length);
  }

  with(more: readonly string[]): SecretMask {
    return more.length === 0 ? this : new SecretMask([...this.#secrets, ...more]);
  }

  text(text: string): string {
    return this.#spellings.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
  }

  /** Masks text that arrives in pieces. An ending that could begin a secret is held back, until `null` ends the text. */
  stream(): (piece: string | null) => string {
    let held = '';
    return (piece) => {
      const text = this.text(held + (piece ?? ''));
      let from = piece === null ? text.length : Math.max(text.length - (this.#spellings[0]?.length ?? 0), 0);
      while (from < text.length && !this.#spellings.some((secret) => secret.startsWith(text.slice(from)))) from++;
      held = text.slice(from);
      return text.slice(0, from);
    };
  }

  value(value: Json): Json {
    return this.#occursIn(value) ? this.#copy(value) : value;
  }

  #occursIn(value: Json): boolean {
    if (typeof value === 'string') return this.#spellings.some((secret) => value.includes(secret));
    if (typeof value === 'number') return this.#spellings.includes(String(value));
    if (isJsonList(value)) return value.some((item) => this.#occursIn(item));
    return (
      isJsonObject(value) && Object.keys(value).some((key) => this.#occursIn(key) || this.#occursIn(value[key] ?? null))
    );
  }

  #copy(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (isJsonList(value)) return value.map((item) => this.#copy(item));
    if (!isJsonObject(value)) return this.#occursIn(value) ? MASK : value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.#copy(item)]));
  }
}
