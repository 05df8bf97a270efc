import { hash, timingSafeEqual } from 'node:crypto';
import { OPERATOR, type Principal } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';

/** Tells who holds a key. */
export class Authenticator {
  readonly #adminHash: Buffer;

  constructor(adminKey: string) {
    this.#adminHash = hash('sha256', adminKey, 'buffer');
  }

  async authenticate(key: string | undefined): Promise<Principal> {
    if (!key) throw new BelayError('unauthorized', 'This needs an API key. Send it as "Authorization: Bearer KEY".');
    if (timingSafeEqual(hash('sha256', key, 'buffer'), this.#adminHash)) return OPERATOR;
    throw new BelayError('unauthorized', 'The API key is not valid.');
  }
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^bearer +(.+)$/i.exec(authorization ?? '')?.[1]?.trim();
}
