import { BelayError } from '@belay/workflow-model';
import { type Secret, SecretMask, valueOfSecret } from '../secrets.ts';

/** A refusal confirms a guess, and one request can hold many. So only values too long to guess are looked for. */
const SHORTEST_REFUSED = 16;

/** Keeps configured secrets out of what callers send, which is stored and shown as it came. */
export class SecretGuard {
  readonly #mask: SecretMask;

  constructor(secrets: readonly Secret[]) {
    this.#mask = new SecretMask(secrets.filter((secret) => valueOfSecret(secret).length >= SHORTEST_REFUSED));
  }

  /** The message says neither which secret it is nor where. */
  check(what: string, ...texts: string[]): void {
    if (texts.every((text) => this.#mask.text(text) === text)) return;
    throw new BelayError(
      'contains_secret',
      `${what} holds the value of a configured secret, and would be stored in clear. Take it out: a server gets its secrets from belay.yaml, and a workflow can name one as \${env:NAME}.`,
    );
  }
}
