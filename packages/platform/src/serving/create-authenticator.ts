import { randomUUID } from 'node:crypto';
import { Authenticator } from '@belay/auth';
import type { Infrastructure } from '../nest/infrastructure.ts';

/** A process that was given no first admin key accepts only the keys in the database. */
export function createAuthenticator({ settings, stores }: Infrastructure): Authenticator {
  const { adminKey = randomUUID(), limits, oidc } = settings;
  return new Authenticator(adminKey, stores.keys, limits.requestsPerSecond, oidc);
}
