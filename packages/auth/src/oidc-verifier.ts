import type { OidcSettings, Principal } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import { decodeBody } from '@belay/workflow-model/charset';
import type { FetchImplementation, JWTPayload, JWTVerifyGetKey } from 'jose';
import { remoteKeys } from './remote-keys.ts';
import { principalOf } from './token-principal.ts';

/** Asymmetric only: with any other, a published key would be enough to sign. */
const ALGORITHMS = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');
/** How far ahead of ours the issuer's clock may be. An expired token gets no such allowance. */
const CLOCK_SKEW_SECONDS = 5;

/** Checks an access token's issuer, signature, audience and lifetime. It asks the issuer nothing until a token needs it. */
export class OidcVerifier {
  readonly #settings: OidcSettings;
  #keys: Promise<JWTVerifyGetKey> | undefined;

  constructor(settings: OidcSettings) {
    this.#settings = settings;
  }

  async verify(token: string): Promise<{ principal: Principal; expiresAt: number }> {
    try {
      const claims = await this.#open(token);
      return { principal: principalOf(claims, this.#settings), expiresAt: (claims.exp ?? 0) * 1000 };
    } catch (error) {
      if (error instanceof BelayError) throw error;
      throw new BelayError('unauthorized', `The access token is refused: ${messageOf(error)}.`);
    }
  }

  async #open(token: string): Promise<JWTPayload> {
    const { issuer, audiences, jwksUrl } = this.#settings;
    const { decodeJwt, jwtVerify } = await import('jose');
    // What is wrong whatever the keys say is refused without them, and so also while the issuer is down.
    const { iss, exp } = decodeJwt(token);
    if (iss !== issuer) throw new Error(`its "iss" claim is not exactly ${issuer} (auth.oidc.issuer)`);
    if (typeof exp === 'number' && exp * 1000 <= Date.now()) throw new Error('it has expired');
    this.#keys ??= jwksUrl
      ? remoteKeys(issuer, jwksUrl)
      : remoteKeys(issuer, `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, discover(issuer));
    const { payload } = await jwtVerify(token, await this.#keys, {
      algorithms: ALGORITHMS,
      audience: [...audiences],
      requiredClaims: ['sub', 'exp'],
      clockTolerance: CLOCK_SKEW_SECONDS,
    });
    return payload;
  }
}

/** Each fetch of the keys starts from the discovery document, so an issuer may move them. */
function discover(issuer: string): FetchImplementation {
  return async (url, options) => {
    const response = await fetch(url, options);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.status !== 200) throw new Error(`${url} answered ${response.status}`);
    const text = decodeBody(bytes, response.headers.get('content-type') ?? undefined);
    const found: { issuer?: unknown; jwks_uri?: unknown } | null = JSON.parse(text);
    if (found?.issuer !== issuer) throw new Error(`${url} describes another issuer, ${JSON.stringify(found?.issuer)}`);
    const keys = typeof found.jwks_uri === 'string' ? URL.parse(found.jwks_uri) : null;
    if (!keys || !['https:', new URL(url).protocol].includes(keys.protocol))
      throw new Error(`${url} has no jwks_uri that is as safe as the issuer's own address`);
    return fetch(keys, options);
  };
}
