import { setTimeout as sleep } from 'node:timers/promises';
import { fetchByProxyRules } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import type { FetchImplementation, JWTVerifyGetKey } from 'jose';

/** Tokens with unknown keys cannot make us ask an issuer more often than this. */
const REFETCH_MS = 1000;

/** An issuer's public keys, fetched when a token first needs them. `ask` replaces the plain request to `url`. */
export async function remoteKeys(
  issuer: string,
  url: string,
  ask: FetchImplementation = fetchByProxyRules,
): Promise<JWTVerifyGetKey> {
  const { createRemoteJWKSet, customFetch, errors } = await import('jose');
  const keys = createRemoteJWKSet(new URL(url), {
    cooldownDuration: REFETCH_MS,
    cacheMaxAge: 5 * 60_000,
    [customFetch]: ask,
  });
  const find: JWTVerifyGetKey = async (header, token) => {
    const mayBeStale = keys.coolingDown;
    try {
      return await keys(header, token);
    } catch (error) {
      // The issuer may have rotated its key a moment after we last asked.
      if (mayBeStale && error instanceof errors.JWKSNoMatchingKey)
        return sleep(REFETCH_MS).then(() => keys(header, token));
      throw error;
    }
  };
  return async (header, token) => {
    try {
      return await find(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) throw error;
      // The token may well be valid, so the error tells the sender to try again, and not that it is unauthorized.
      const message = `The keys of ${issuer} cannot be fetched: ${messageOf(error)}. Check that its server is running.`;
      throw new BelayError('issuer_unavailable', message);
    }
  };
}
