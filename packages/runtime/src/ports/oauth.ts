import type { JsonObject } from '@belay/workflow-model';
import type { Actor } from '../audit/audit-entry.ts';
import type { Unprepared } from './connector.ts';
import type { AgentSettings, OAuthSettings, ServerSettings } from './operator-settings.ts';

/** Under Belay's public address: where providers send people back, and where they read what Belay is. */
export const OAUTH_PATHS = { callback: '/oauth/callback', clientMetadata: '/oauth/client.json' } as const;

/** Names one grant: the tokens with which one namespace, or one user in it, calls one server. */
export interface GrantKey {
  readonly namespace: string;
  /** Its name among the servers, which include HTTP services, or `a2a:NAME`. */
  readonly server: string;
  /** Null unless the server is `per_user`. */
  readonly user: string | null;
}

/** A server, service or agent that has `oauth`. */
export interface OAuthServer {
  /** As in `GrantKey.server`. */
  readonly name: string;
  readonly kind: 'http' | 'sse' | 'rest' | 'a2a';
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly oauth: OAuthSettings;
  readonly namespaces?: readonly string[] | undefined;
  /** For messages, such as `mcp_servers.crm.oauth in belay.yaml`. */
  readonly definedAt: string;
}

/** By `GrantKey.server`. */
export function oauthServersOf(settings: {
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly agents: ReadonlyMap<string, AgentSettings>;
}): Map<string, OAuthServer> {
  const found = new Map<string, OAuthServer>();
  for (const [name, { transport, oauth, namespaces }] of settings.servers) {
    if (!oauth || !('url' in transport)) continue;
    const { kind, url, headers } = transport;
    const entry = transport.kind === 'rest' ? `services.${transport.service}` : `mcp_servers.${name}`;
    found.set(name, { name, kind, url, headers, oauth, namespaces, definedAt: `${entry}.oauth in belay.yaml` });
  }
  for (const [agent, { url, headers, oauth, namespaces }] of settings.agents) {
    const name = `a2a:${agent}`;
    const definedAt = `a2a_agents.${agent}.oauth in belay.yaml`;
    if (oauth) found.set(name, { name, kind: 'a2a', url, headers, oauth, namespaces, definedAt });
  }
  return found;
}

export interface AccessToken {
  readonly kind: 'token';
  /** What follows `Bearer `. */
  readonly value: string;
  /** Rises with each consent, which may be for another account. A refresh leaves it as it is. */
  readonly generation: number;
}

export interface NeedsConsent {
  readonly kind: 'needs_consent';
  /** The consent that is needed has been given once the grant's generation is above this. 0 before the first. */
  readonly generation: number;
  /** `missing`: never given, or logged out. `lost`: expired or withdrawn. `more_scope`: the server asks for more. */
  readonly reason: 'missing' | 'lost' | 'more_scope';
  /** A sentence that says why. */
  readonly message: string;
}

export type TokenResult = AccessToken | NeedsConsent | Unprepared;

/** How a server turned a token down. */
export interface Challenge {
  readonly status: number;
  /** Its `WWW-Authenticate` header. */
  readonly header: string | undefined;
}

/** Whether `AccessTokens.rejected` can help: a 401, or a 403 that asks for more scope. */
export function isTokenChallenge({ status, header = '' }: Challenge): boolean {
  return status === 401 || (status === 403 && /\berror\s*=\s*"?insufficient_scope\b/i.test(header));
}

/** Gives callers their tokens. Failures are results: nothing here rejects. */
export abstract class AccessTokens {
  /** Cheap enough for every request. A token that is about to expire is renewed first. */
  abstract get(key: GrantKey): Promise<TokenResult>;
  /** After a challenge to `token`. A token in the result is worth one more try. */
  abstract rejected(key: GrantKey, token: AccessToken, challenge: Challenge): Promise<TokenResult>;
}

export interface GrantStatus {
  readonly key: GrantKey;
  /** Whether there are tokens that fit today's settings. */
  readonly isConnected: boolean;
  /** As in `NeedsConsent`. It never falls, not even after a logout. */
  readonly generation: number;
  readonly scopes: readonly string[];
  /** Scopes that the server has asked for, and that the next consent will add. */
  readonly wantedScopes: readonly string[];
  /** Null unless a person's consent is in force. */
  readonly grantedBy: string | null;
  readonly grantedAt: Date | null;
}

export interface ConsentRequest {
  /** For the audit log. */
  readonly actor: Actor;
}

export type ConsentOutcome = { readonly key: GrantKey; readonly actor: Actor } & (
  | { readonly kind: 'granted'; readonly generation: number }
  /** `denied`: the person said no. The message is fit to show, once it is escaped. */
  | { readonly kind: 'denied' | 'failed'; readonly message: string }
);

/**
 * Asks people for consent. It checks that the server has `oauth`, admits the namespace, and has a user exactly if it is
 * `per_user`, and throws a `BelayError` (`not_found`, `invalid_request`) if not. Who may ask is for the caller to check.
 */
export abstract class Consents {
  /** The provider's address for a browser, good for one use within minutes. Throws `server_down` if there is none. */
  abstract begin(key: GrantKey, request: ConsentRequest): Promise<string>;
  /** Takes the query of the callback. Throws `bad_request` if its `state` is unknown, used or too old. */
  abstract finish(query: URLSearchParams): Promise<ConsentOutcome>;
  /** Erases the tokens, and asks the provider to revoke them. No worker uses them once it resolves. False if there were none. */
  abstract forget(key: GrantKey, actor: Actor): Promise<boolean>;
  /** In the order of the keys, from one statement. It throws for no key: one that names nothing is not connected. */
  abstract status(keys: readonly GrantKey[]): Promise<GrantStatus[]>;
  /** What is served at `OAUTH_PATHS.clientMetadata`. */
  abstract clientMetadata(): Promise<JsonObject>;
}
