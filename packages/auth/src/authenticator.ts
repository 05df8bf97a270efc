import { timingSafeEqual } from 'node:crypto';
import { batched, hashKey, type KeyStore, OPERATOR, type Principal, SCOPES, type StoredKey } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { RateLimiterMemory } from 'rate-limiter-flexible';

/** Tells who holds a key, and keeps each key to its rate in this process. */
export class Authenticator {
  readonly #adminHash: Buffer;
  readonly #lookUp: (hash: string) => Promise<StoredKey | null>;
  readonly #limiter: RateLimiterMemory;
  readonly #hashes = new WeakMap<Principal, string>();

  constructor(adminKey: string, keys: KeyStore, requestsPerSecond: number) {
    this.#adminHash = Buffer.from(hashKey(adminKey));
    this.#lookUp = batched((hashes: string[]) => keys.byHashes(hashes), 1000);
    this.#limiter = new RateLimiterMemory({ points: requestsPerSecond, duration: 1 });
  }

  async authenticate(key: string | undefined): Promise<Principal> {
    if (!key) throw new BelayError('unauthorized', 'This needs an API key. Send it as "Authorization: Bearer KEY".');
    const hash = hashKey(key);
    const principal = await this.#identify(hash);
    this.#hashes.set(principal, hash);
    await this.#limiter.consume(principal.id).catch(() => {
      const message = `This key has made more than ${this.#limiter.points} requests in a second (limits.requests_per_second).`;
      throw new BelayError('rate_limited', message);
    });
    return principal;
  }

  /** For a request that lasts. It does not count towards the key's rate. */
  async isRevoked(principal: Principal): Promise<boolean> {
    const hash = this.#hashes.get(principal);
    return !principal.isOperator && hash !== undefined && (await this.#lookUp(hash)) === null;
  }

  async #identify(hash: string): Promise<Principal> {
    if (timingSafeEqual(Buffer.from(hash), this.#adminHash)) return OPERATOR;
    const stored = await this.#lookUp(hash);
    if (!stored) throw new BelayError('unauthorized', 'The API key is not valid, or has been revoked.');
    const { id, name, namespace, roles } = stored;
    return {
      id,
      name,
      namespace,
      roles,
      scopes: SCOPES.filter((scope) => stored.scopes.includes(scope)),
      isOperator: false,
    };
  }
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^bearer +(.+)$/i.exec(authorization ?? '')?.[1]?.trim();
}
