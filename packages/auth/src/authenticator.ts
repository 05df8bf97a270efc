import { timingSafeEqual } from 'node:crypto';
import { hashKey, type KeyStore, type OidcSettings, OPERATOR, type Principal, SCOPES } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { OidcVerifier } from './oidc-verifier.ts';
import { limitRequests } from './request-rate.ts';

/** Tells a JWT from an API key, which never holds a dot. */
const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

/**
 * Finds who an API key or an OIDC token belongs to, and limits the request rate of each key and each subject in this
 * process.
 */
export class Authenticator {
  readonly #adminHash: Buffer;
  readonly #keys: KeyStore;
  readonly #count: (sender: string) => Promise<void>;
  readonly #hashes = new WeakMap<Principal, string>();
  readonly #expiries = new WeakMap<Principal, number>();
  readonly #oidc: OidcVerifier | undefined;

  constructor(adminKey: string, keys: KeyStore, requestsPerSecond: number, oidc?: OidcSettings) {
    this.#oidc = oidc && new OidcVerifier(oidc);
    this.#adminHash = Buffer.from(hashKey(adminKey));
    this.#keys = keys;
    this.#count = limitRequests(requestsPerSecond, 'This key');
  }

  /** A key that has only the `metrics` scope is refused here, and so also by the routes that any other key may use. */
  async authenticate(key: string | undefined): Promise<Principal> {
    const principal = await this.authenticateForMetrics(key);
    if (principal.scopes.length !== 1 || principal.scopes[0] !== 'metrics') return principal;
    const message = `The key "${principal.name}" has only the metrics scope, which reads /metrics and nothing else.`;
    throw new BelayError('forbidden', message);
  }

  async authenticateForMetrics(key: string | undefined): Promise<Principal> {
    if (!key) {
      const needed = this.#oidc ? 'an API key or an access token' : 'an API key';
      throw new BelayError('unauthorized', `This needs ${needed}. Send it as "Authorization: Bearer KEY".`);
    }
    const principal = await this.#identify(key);
    await this.#count(principal.id);
    return principal;
  }

  /**
   * Checks again during a long request, such as a stream. An expired token counts as revoked. The check does not count
   * towards the rate limit.
   */
  async isRevoked(principal: Principal): Promise<boolean> {
    if (this.hasExpired(principal)) return true;
    const hash = this.#hashes.get(principal);
    return hash !== undefined && (await this.#keys.byHash(hash)) === null;
  }

  /** Whether the token that this principal came from has expired, even if the same subject has a newer token. */
  hasExpired(principal: Principal): boolean {
    return (this.#expiries.get(principal) ?? Number.POSITIVE_INFINITY) <= Date.now();
  }

  async #identify(key: string): Promise<Principal> {
    const hash = hashKey(key);
    if (timingSafeEqual(Buffer.from(hash), this.#adminHash)) return OPERATOR;
    if (this.#oidc && JWT.test(key)) {
      const { principal, expiresAt } = await this.#oidc.verify(key);
      this.#expiries.set(principal, expiresAt);
      return principal;
    }
    const stored = await this.#keys.byHash(hash);
    if (!stored) throw new BelayError('unauthorized', 'The API key is not valid, or has been revoked.');
    const { id, name, namespace, roles } = stored;
    const scopes = SCOPES.filter((scope) => stored.scopes.includes(scope));
    const principal = { id, name, namespace, roles, scopes, isOperator: false };
    this.#hashes.set(principal, hash);
    return principal;
  }
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^bearer +(.+)$/i.exec(authorization ?? '')?.[1]?.trim();
}
