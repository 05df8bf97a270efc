import { randomUUID } from 'node:crypto';
import { Authenticator } from '@belay/auth';
import { type KeyStore, type Principal } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { RouteConfig } from '@nestjs/platform-fastify';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set by whatever authenticates the request, before its body is read. */
    caller?: Principal;
  }
  interface FastifyContextConfig {
    /** The route needs no API key. The gateway authenticates every route that does not set this. */
    isPublic?: boolean;
  }
}

export const Public = () => RouteConfig({ isPublic: true });

/** Without a configured admin key a random one is used, so only the keys in the database are accepted. */
export function createAuthenticator(
  { adminKey = randomUUID(), limits, oidc }: Settings,
  keys: KeyStore,
): Authenticator {
  return new Authenticator(adminKey, keys, limits.requestsPerSecond, oidc);
}
