import type { Settings } from '@belay/settings';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { PublicUrl } from '../nest/process-facts.ts';

const METADATA = '/.well-known/oauth-protected-resource';

/**
 * `approve` is left out on purpose. An assistant requests the scopes that are advertised, and a model must not be able
 * to approve its own calls.
 */
const SUGGESTED_SCOPES = ['read', 'run'];

/** RFC 9728: tells a client where to get a token. Without an issuer there is no such document. */
export function describeResource(server: FastifyInstance, settings: Settings, publicUrl: PublicUrl): void {
  if (!settings.oidc) return;
  const { issuer } = settings.oidc;
  for (const route of [METADATA, `${METADATA}/*`]) {
    server.get(route, { config: { isPublic: true } }, async ({ url }) => ({
      // A client puts the path of the resource that it wants after the well-known one.
      resource: publicUrl.get() + url.slice(METADATA.length).replace(/\/?(\?.*)?$/, ''),
      resource_name: 'Belay',
      authorization_servers: [issuer],
      scopes_supported: SUGGESTED_SCOPES,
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
  return `Bearer ${refused}resource_metadata="${new URL(publicUrl.get() + METADATA + path).href}", scope="${SUGGESTED_SCOPES.join(' ')}"`;
}
