import { randomUUID } from 'node:crypto';
import { Authenticator } from '@belay/auth';
import type { KeyStore } from '@belay/runtime';
import type { Settings } from '@belay/settings';

/** A process that was given no first admin key accepts only the keys in the database. */
export function createAuthenticator(
  { adminKey = randomUUID(), limits, oidc }: Settings,
  keys: KeyStore,
): Authenticator {
  return new Authenticator(adminKey, keys, limits.requestsPerSecond, oidc);
}
