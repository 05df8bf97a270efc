import {
  fetchByProxyRules,
  namespaceSchema,
  type OidcSettings,
  type Principal,
  SCOPES,
  TOKEN_PREFIXES,
} from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import { decodeBody } from '@belay/workflow-model/charset';
import type { FetchImplementation, JWTPayload, JWTVerifyGetKey } from 'jose';
import { remoteKeys } from './remote-keys.ts';

/** Only asymmetric algorithms. With a symmetric one, anyone could sign a token with the issuer's published key. */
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
    // A wrong issuer or an expired token is refused before the keys are fetched, so this also works while the issuer is
    // down.
    const { iss, exp, aud = [] } = decodeJwt(token);
    if (iss !== issuer) throw new Error(`its "iss" claim is not exactly ${issuer} (auth.oidc.issuer)`);
    if (![aud].flat().some((audience) => audiences.includes(audience)))
      throw new Error(`its "aud" claim does not hold ${audiences.join(' or ')} (auth.oidc.audience)`);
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
    const response = await fetchByProxyRules(url, options);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.status !== 200) throw new Error(`${url} answered ${response.status}`);
    const text = decodeBody(bytes, response.headers.get('content-type') ?? undefined);
    const found: { issuer?: unknown; jwks_uri?: unknown } | null = JSON.parse(text);
    if (found?.issuer !== issuer) throw new Error(`${url} describes another issuer, ${JSON.stringify(found?.issuer)}`);
    const keys = typeof found.jwks_uri === 'string' ? URL.parse(found.jwks_uri) : null;
    if (!keys || !['https:', new URL(url).protocol].includes(keys.protocol))
      throw new Error(`${url} has no jwks_uri that is as safe as the issuer's own address`);
    return fetchByProxyRules(keys, options);
  };
}

/**
 * The principal for a verified token. Its name and roles get prefixes that no API key may have, so a token cannot pass
 * for a key or for the operator.
 */
function principalOf(claims: JWTPayload, settings: OidcSettings): Principal {
  const { issuer, nameClaim, rolesClaim, scopesClaim, scopePrefix = '', namespace } = settings;
  const granted = grantsOf(claims, scopesClaim);
  // Some issuers write the flag as text.
  const { email_verified: verified = true } = claims;
  if (nameClaim === 'email' && verified !== true && verified !== 'true')
    throw new Error('its e-mail address is not verified');
  return {
    id: JSON.stringify([issuer, labelAt(claims, 'sub')]),
    name: TOKEN_PREFIXES.name + labelAt(claims, nameClaim),
    namespace: typeof namespace === 'string' ? namespace : namespaceAt(claims, namespace.claim),
    scopes: SCOPES.filter((scope) => granted.includes(scopePrefix + scope)),
    scopePrefix,
    roles: textsOf(claimAt(claims, rolesClaim)).map((role) => TOKEN_PREFIXES.role + role),
    isOperator: false,
  };
}

function grantsOf(claims: JWTPayload, scopesClaim: string | undefined): string[] {
  if (scopesClaim === undefined) return [claims.scope, claims.scp].flatMap(textsOf).flatMap((text) => text.split(' '));
  const value = claimAt(claims, scopesClaim);
  // The items of a list are not split, or a role named "Help desk admin" would grant the admin scope.
  return typeof value === 'string' ? value.split(' ') : textsOf(value);
}

/**
 * Reads a claim. The name is first tried whole, since a claim named by a URL holds dots, and then as a dotted path into
 * objects.
 */
function claimAt(claims: JWTPayload, name: string): unknown {
  return (Object.hasOwn(claims, name) ? [name] : name.split('.')).reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    claims,
  );
}

function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

function labelAt(claims: JWTPayload, name: string): string {
  const value = claimAt(claims, name);
  if (typeof value === 'string' && /^[^\p{Cc}\p{Cs}]{1,255}$/u.test(value)) return value;
  throw new Error(`its "${name}" claim must be 1 to 255 characters of plain text`);
}

function namespaceAt(claims: JWTPayload, name: string): string {
  const { data } = namespaceSchema.safeParse(claimAt(claims, name));
  if (data !== undefined) return data;
  throw new Error(`its "${name}" claim must name a namespace (auth.oidc.namespace_claim)`);
}
