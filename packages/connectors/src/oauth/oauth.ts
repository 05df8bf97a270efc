import { type Consents, within } from '@belay/runtime';
import { TokenCache } from './access-tokens.ts';
import { ProviderConsents } from './consents.ts';
import type { OAuthOptions } from './context.ts';
import { Grants } from './grants.ts';
import { ProviderHttp } from './provider-http.ts';

/** A refresh that is cut off costs a consent, so a process that stops gives it this long. */
const DRAIN_MS = 10_000;

/** Belay as an OAuth client. */
export function createOAuth(options: OAuthOptions) {
  const closing = new AbortController();
  const http = new ProviderHttp();
  const context = { ...options, http, grants: new Grants(options.store, options.cipher), closed: closing.signal };
  const tokens = new TokenCache(context);
  const consents: Consents = new ProviderConsents(context);
  return {
    tokens,
    consents,
    async close(): Promise<void> {
      await within(DRAIN_MS, tokens.settled()).catch(() => undefined);
      closing.abort();
      http.close();
      await tokens.settled();
    },
  };
}
