import { namespaceSchema, type OidcSettings, type Principal, SCOPES, TOKEN_PREFIXES } from '@belay/runtime';
import type { JWTPayload } from 'jose';

/** Who a checked token stands for. Its name and roles have prefixes that no API key may have, and the operator lacks. */
export function principalOf(claims: JWTPayload, { issuer, nameClaim, rolesClaim, namespace }: OidcSettings): Principal {
  const granted = [claims.scope, claims.scp].flatMap(textsOf).flatMap((text) => text.split(' '));
  // Some issuers write the flag as text.
  const { email_verified: verified = true } = claims;
  if (nameClaim === 'email' && verified !== true && verified !== 'true')
    throw new Error('its e-mail address is not verified');
  return {
    id: JSON.stringify([issuer, labelAt(claims, 'sub')]),
    name: TOKEN_PREFIXES.name + labelAt(claims, nameClaim),
    namespace: typeof namespace === 'string' ? namespace : namespaceAt(claims, namespace.claim),
    scopes: SCOPES.filter((scope) => granted.includes(scope)),
    roles: textsOf(claimAt(claims, rolesClaim)).map((role) => TOKEN_PREFIXES.role + role),
    isOperator: false,
  };
}

/** A claim's own name may hold dots, as an address does. Otherwise they lead into objects. */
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
