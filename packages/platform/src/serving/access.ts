import { randomUUID } from 'node:crypto';
import { Authenticator } from '@belay/auth';
import type { KeyStore } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { RouteConfig } from '@nestjs/platform-fastify';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The gateway asks every other route's callers for a key. */
    isPublic?: boolean;
  }
}

export const Public = () => RouteConfig({ isPublic: true });

/** A process that was given no first admin key accepts only the keys in the database. */
export function createAuthenticator(
  { adminKey = randomUUID(), limits, oidc }: Settings,
  keys: KeyStore,
): Authenticator {
  return new Authenticator(adminKey, keys, limits.requestsPerSecond, oidc);
}
