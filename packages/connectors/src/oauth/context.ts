import { admits, type GrantKey, type Logger, type OAuthServer, type OAuthStore } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { Cipher, Grants } from './grants.ts';
import type { ProviderHttp } from './provider-http.ts';

export interface OAuthOptions {
  readonly servers: ReadonlyMap<string, OAuthServer>;
  readonly store: OAuthStore;
  readonly cipher: Cipher;
  readonly publicUrl: () => string;
  readonly logger: Logger;
}

export interface OAuthContext extends OAuthOptions {
  readonly grants: Grants;
  readonly http: ProviderHttp;
  readonly closed: AbortSignal;
}

/** Throws a `BelayError` unless the key fits the settings. */
export function serverOf({ servers }: OAuthOptions, { server: name, namespace, user }: GrantKey): OAuthServer {
  const server = servers.get(name);
  if (!server || !admits(server, namespace))
    throw new BelayError('not_found', `There is no server, service or agent "${name}" with oauth in belay.yaml.`);
  if (server.oauth.perUser === (user !== null)) return server;
  const kind = server.oauth.perUser ? 'per_user, and no user is named' : 'not per_user, so no user has a token for it';
  throw new BelayError('invalid_request', `"${name}" is ${kind}.`);
}
