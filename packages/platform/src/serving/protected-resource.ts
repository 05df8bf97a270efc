import type { OidcSettings } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { PublicUrl } from '../nest/process-facts.ts';

const METADATA = '/.well-known/oauth-protected-resource';

/**
 * `approve` is left out on purpose. An assistant requests the scopes that are advertised, and a model must not be able
 * to approve its own calls.
 */
function suggestedScopes({ scopePrefix = '' }: OidcSettings): string[] {
  return ['read', 'run'].map((scope) => scopePrefix + scope);
}

/** RFC 9728: tells a client where to get a token. Without an issuer there is no such document. */
export function describeResource(server: FastifyInstance, settings: Settings, publicUrl: PublicUrl): void {
  const { oidc } = settings;
  if (!oidc) return;
  for (const route of [METADATA, `${METADATA}/*`]) {
    server.get(route, { config: { isPublic: true } }, async ({ url }) => ({
      // A client puts the path of the resource that it wants after the well-known one.
      resource: publicUrl.get() + url.slice(METADATA.length).replace(/\/?(\?.*)?$/, ''),
      resource_name: 'Belay',
      authorization_servers: [oidc.issuer],
      scopes_supported: suggestedScopes(oidc),
      bearer_methods_supported: ['header'],
    }));
  }
}

/** The `WWW-Authenticate` header of a 401. */
export function challengeOf(settings: Settings, publicUrl: PublicUrl, { headers, url }: FastifyRequest): string {
  if (!settings.oidc) return 'Bearer';
  const refused = headers.authorization === undefined ? '' : 'error="invalid_token", ';
  // An MCP client may refuse metadata whose resource is not exactly the address that it asked for (RFC 9728, 3.3).
  const [path = ''] = /^\/mcp(\/[^?]*|(?=\?|$))/.exec(url) ?? [];
  return `Bearer ${refused}resource_metadata="${new URL(publicUrl.get() + METADATA + path).href}", scope="${suggestedScopes(settings.oidc).join(' ')}"`;
}
