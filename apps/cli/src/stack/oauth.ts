import type { Encryption } from '@belay/auth';
import { type AccessTokens, type Consents, type Logger, type OAuthStore, oauthServersOf } from '@belay/runtime';
import type { Settings } from '@belay/settings';

/** The OAuth client is loaded on first use, so a process that needs none pays nothing for it. */
export function openOAuth(
  settings: Settings,
  parts: { store: OAuthStore; cipher: Encryption; publicUrl: () => string; logger: Logger },
) {
  const open = async () =>
    (await import('@belay/connectors')).createOAuth({ ...parts, servers: oauthServersOf(settings) });
  let opened: ReturnType<typeof open> | undefined;
  const client = () => (opened ??= open());
  const tokens: AccessTokens = {
    get: async (key) => (await client()).tokens.get(key),
    rejected: async (key, token, challenge) => (await client()).tokens.rejected(key, token, challenge),
  };
  const consents: Consents = {
    begin: async (key, request) => (await client()).consents.begin(key, request),
    finish: async (query) => (await client()).consents.finish(query),
    forget: async (key, actor) => (await client()).consents.forget(key, actor),
    status: async (keys) => (keys.length === 0 ? [] : (await client()).consents.status(keys)),
    clientMetadata: async () => (await client()).consents.clientMetadata(),
  };
  return { tokens, consents, close: async () => (await opened)?.close() };
}
