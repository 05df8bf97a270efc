import { hash } from 'node:crypto';
import type { ReceivedHandoff, SigningStore, TrustedIssuer } from '@belay/runtime';
import { BelayError, messageOf, quote } from '@belay/workflow-model';
import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { remoteKeys } from './remote-keys.ts';
import { HANDOFF_LIFE_SECONDS } from './signing-keys.ts';

/** How far ahead of ours an issuer's clock may be. An expired token gets no such allowance. */
const CLOCK_SKEW_SECONDS = 5;
/**
 * How long a used token is remembered. It is far longer than any token is valid, even if the replicas' clocks differ.
 */
const REMEMBER_MS = 10 * 60_000;

/**
 * Checks a handoff token's issuer, signature, audience and lifetime, and records it as used, so that no replica accepts
 * it again.
 */
export class HandoffVerifier {
  readonly #issuers: readonly TrustedIssuer[];
  readonly #store: SigningStore;
  readonly #audience: () => string;
  readonly #keySets = new Map<TrustedIssuer, Promise<JWTVerifyGetKey>>();

  constructor(issuers: readonly TrustedIssuer[], store: SigningStore, audience: () => string) {
    this.#issuers = issuers;
    this.#store = store;
    this.#audience = audience;
  }

  async verify(token: string): Promise<ReceivedHandoff> {
    const { trusted, claims } = await this.#open(token).catch((error: unknown) => {
      throw error instanceof BelayError ? error : refusal(messageOf(error));
    });
    const { iat = 0, exp = 0 } = claims;
    const now = Date.now() / 1000;
    if (exp - iat > HANDOFF_LIFE_SECONDS) throw refusal(`it lives longer than ${HANDOFF_LIFE_SECONDS} seconds`);
    if (exp <= now) throw refusal('it has expired');
    if (iat > now + CLOCK_SKEW_SECONDS) throw refusal('it was issued in the future, so check both clocks');
    const text = (name: string): string => {
      const value = claims[name];
      if (typeof value === 'string' && value !== '') return value;
      throw refusal(`its "${name}" claim must be text`);
    };
    const handoff = { workItemId: text('workItemId'), fromAgent: text('fromAgent'), toAgent: text('toAgent') };
    const { issuer, namespace, scopes } = trusted;
    if (!(await this.#store.useToken(hash('sha256', JSON.stringify([issuer, text('jti')])), REMEMBER_MS)))
      throw refusal('it has been used already, and each request needs a fresh one');
    const name = `handoff:${issuer}`;
    return { ...handoff, issuer, principal: { id: name, name, namespace, scopes, roles: [], isOperator: false } };
  }

  async #open(token: string): Promise<{ trusted: TrustedIssuer; claims: JWTPayload }> {
    const { decodeJwt, jwtVerify } = await import('jose');
    const { iss } = decodeJwt(token);
    const trusted = this.#issuers.find(({ issuer }) => iss === issuer || iss === `${issuer}/`);
    if (!trusted) throw refusal(`its issuer, ${quote(String(iss))}, is not in the receiver's a2a.trusted_issuers`);
    const keys = this.#keySets.get(trusted) ?? remoteKeys(trusted.issuer, trusted.jwksUrl);
    this.#keySets.set(trusted, keys);
    const { payload } = await jwtVerify(token, await keys, {
      algorithms: ['EdDSA', 'ES256'],
      audience: [this.#audience(), `${this.#audience()}/`],
      subject: 'handoff',
      requiredClaims: ['iat', 'exp'],
      clockTolerance: CLOCK_SKEW_SECONDS,
    });
    return { trusted, claims: payload };
  }
}

function refusal(reason: string): BelayError {
  return new BelayError('unauthorized', `The handoff token is refused: ${reason}.`);
}
