// The authorization code flow: sends a browser to the provider, and turns what it brings back into a grant.
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Actor,
  type ConsentOutcome,
  type ConsentRequest,
  Consents,
  type GrantKey,
  type GrantStatus,
  OAUTH_PATHS,
  type OAuthServer,
} from '@belay/runtime';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';
import { CONFIRMED_FOR_MS } from './access-tokens.ts';
import { chooseClient, describeClient, dropRegistration, pinSecret } from './clients.ts';
import { type OAuthContext, serverOf } from './context.ts';
import { discover, type Provider } from './discovery.ts';
import { bindingOf, detailsOfIssue, type Grant, type GrantChange, idOf, throughOutage, union } from './grants.ts';
import { quoteError, refused } from './provider-http.ts';
import { adviseOn, type Client, requestTokens, revokeTokens } from './token-endpoint.ts';

const ATTEMPT_LIFE_MS = 15 * 60_000;

/** All that the callback needs. It is stored encrypted, under a hash of `state`. */
interface Attempt extends ConsentRequest {
  readonly key: GrantKey;
  /** The grant's, when the attempt began. Of the attempts that share it, only the first to end counts. */
  readonly generation: number;
  readonly binding: string;
  readonly provider: Provider;
  readonly client: Client;
  readonly scopes: readonly string[];
  readonly redirectUri: string;
  readonly verifier: string;
}

export class ProviderConsents extends Consents {
  readonly #context: OAuthContext;

  constructor(context: OAuthContext) {
    super();
    this.#context = context;
  }

  async begin(key: GrantKey, request: ConsentRequest): Promise<string> {
    const server = serverOf(this.#context, key);
    if (server.oauth.grant === 'client_credentials')
      throw new BelayError('invalid_request', `"${key.server}" uses client credentials, so it needs nobody's consent.`);
    return this.#begin(server, key, request).catch((error) => {
      throw error instanceof FailureError ? new BelayError('server_down', error.message) : error;
    });
  }

  async #begin(server: OAuthServer, key: GrantKey, { actor }: ConsentRequest): Promise<string> {
    const { grants, http, store, cipher, publicUrl } = this.#context;
    const found = await discover(http, server);
    const { provider } = found;
    const grant = await grants.read(key);
    const binding = bindingOf(server);
    const earlier = grant.details.binding === binding ? union(grant.details.askedScopes, grant.wantedScopes) : [];
    const needed = union(found.scopes, earlier);
    // Alone, `offline_access` would replace the scopes that a provider gives by default.
    const asksOffline = needed.length > 0 && provider.supportedScopes?.includes('offline_access');
    const scopes = union(needed, asksOffline ? ['offline_access'] : []);
    const client = await chooseClient(this.#context, server, key, { ...found, scopes });

    const state = randomBytes(32).toString('base64url');
    const redirectUri = publicUrl() + OAUTH_PATHS.callback;
    const { startAuthorization } = await import('@modelcontextprotocol/client');
    const { authorizationUrl = '', tokenUrl, issuer = '', resource } = provider;
    const started = await startAuthorization(authorizationUrl, {
      metadata: {
        issuer,
        authorization_endpoint: authorizationUrl,
        token_endpoint: tokenUrl,
        response_types_supported: ['code'],
      },
      clientInformation: { client_id: client.id },
      redirectUrl: redirectUri,
      scope: scopes.join(' '),
      state,
      ...(resource && { resource }),
    });
    const attempt: Attempt = {
      actor: { name: actor.name, id: actor.id },
      key,
      generation: grant.generation,
      binding,
      provider,
      client,
      scopes,
      redirectUri,
      verifier: started.codeVerifier,
    };
    const id = idOf(state);
    await store.addAttempt(
      id,
      grant.id,
      cipher.encrypt(JSON.stringify(attempt), `oauth_attempts/${id}`),
      ATTEMPT_LIFE_MS,
    );
    return started.authorizationUrl.href;
  }

  async finish(query: URLSearchParams): Promise<ConsentOutcome> {
    const id = idOf(query.get('state'));
    const stored = await this.#context.store.takeAttempt(id);
    if (stored === null) {
      const message = 'This is not the answer to a request for consent that is still open. Start again from the link.';
      throw new BelayError('bad_request', message);
    }
    const attempt: Attempt = JSON.parse(this.#context.cipher.decrypt(stored, `oauth_attempts/${id}`));
    const { key, actor } = attempt;
    const server = serverOf(this.#context, key);
    try {
      await checkAnswer(server, attempt, query);
      if (query.get('error') === 'access_denied')
        return {
          key,
          actor,
          kind: 'denied',
          message: `Consent for "${key.server}" was refused at its provider.`,
        };
      return { key, actor, kind: 'granted', generation: await this.#redeem(server, attempt, query) };
    } catch (error) {
      if (!(error instanceof FailureError)) throw error;
      return { key, actor, kind: 'failed', message: error.message };
    }
  }

  /** Exchanges the code, and gives the new generation. */
  async #redeem(server: OAuthServer, attempt: Attempt, query: URLSearchParams): Promise<number> {
    const { grants, http, store } = this.#context;
    const { key, actor, binding, provider, client, scopes } = attempt;
    const before = await grants.read(key);
    const [code, error] = [query.get('code'), query.get('error')];
    if (!code || error) {
      // Otherwise a scope that the provider does not know would spoil every later consent.
      if (error === 'invalid_scope') await store.wantScopes(before.id, before.generation, null);
      if (error === 'invalid_client' || error === 'unauthorized_client') await dropRegistration(this.#context, client);
      const said = quoteError(Object.fromEntries(query), []) || 'and no reason';
      throw refused(server, `its provider sent no code (${said}).${adviseOn(server, error)}`);
    }
    const { prepareAuthorizationCodeRequest } = await import('@modelcontextprotocol/client');
    const parameters = prepareAuthorizationCodeRequest(code, attempt.verifier, attempt.redirectUri);
    const party = { server, provider, client };
    const askedAt = before.now();
    const answer = await requestTokens(http, party, Object.fromEntries(parameters));
    if (answer.kind === 'bad_client') await dropRegistration(this.#context, client);
    if (answer.kind !== 'issued') throw new FailureError(answer.failure);

    const { accessToken, refreshToken } = answer;
    const given = { grantedBy: actor.name, grantedAt: askedAt, canRefresh: refreshToken !== undefined };
    const details = { binding, askedScopes: scopes, scopes, ...given, ...detailsOfIssue(answer, askedAt) };
    const { replaced, written } = await this.#overwrite(key, ({ generation }) => {
      // These tokens are dropped unrevoked, since revoking them may end the other consent too.
      if (generation !== attempt.generation)
        throw refused(server, 'another consent was given since this one was begun, and that one stays.');
      return {
        details,
        tokens: { accessToken, refreshToken, provider, client: answer.client },
        isConsent: true,
        audit: {
          actor,
          action: 'oauth.granted',
          details: { scopes: [...details.scopes], issuer: provider.issuer ?? null },
        },
      };
    });
    await pinSecret(this.#context, party);
    // The earlier tokens may be another account's. They are not revoked, since that may end the new ones too.
    if (replaced.secret !== null) await sleep(CONFIRMED_FOR_MS);
    return written.generation;
  }

  async forget(key: GrantKey, actor: Actor): Promise<boolean> {
    const server = serverOf(this.#context, key);
    if ((await this.#context.grants.read(key)).details.binding === undefined) return false;
    const { replaced } = await this.#overwrite(key, ({ secret }) => ({
      details: {},
      tokens: null,
      audit: secret === null ? undefined : { actor, action: 'oauth.logged_out' },
    }));
    if (replaced.secret === null) return false;
    await Promise.all([sleep(CONFIRMED_FOR_MS), this.#revoke(server, replaced).catch(() => undefined)]);
    return true;
  }

  async #revoke(server: OAuthServer, grant: Grant): Promise<void> {
    const tokens = this.#context.grants.tokensOf(grant);
    // Under changed settings, the configured secret may be for another provider than these tokens' own.
    const isBound = grant.details.binding === bindingOf(server);
    const oauth = isBound ? server.oauth : { ...server.oauth, clientSecret: undefined };
    if (tokens) await revokeTokens(this.#context.http, { ...tokens, server: { ...server, oauth } }, tokens);
  }

  /** A person's act wins over whatever a worker does meanwhile. */
  async #overwrite(key: GrantKey, changeOf: (grant: Grant) => GrantChange) {
    const { grants, closed } = this.#context;
    for (;;) {
      const replaced = await throughOutage(() => grants.read(key), closed);
      const change = { ...changeOf(replaced), clearsWanted: true, version: randomUUID() };
      const written = await throughOutage(() => grants.write(replaced, change), closed);
      if (written) return { replaced, written };
    }
  }

  async status(keys: readonly GrantKey[]): Promise<GrantStatus[]> {
    return (await this.#context.grants.readAll(keys)).map(({ key, generation, details, secret, wantedScopes, now }) => {
      const server = this.#context.servers.get(key.server);
      const canRenew = details.canRefresh || server?.oauth.grant === 'client_credentials';
      const isOver = !canRenew && now() >= (details.expiresAt ?? Number.POSITIVE_INFINITY);
      const isConnected = server !== undefined && secret !== null && details.binding === bindingOf(server) && !isOver;
      const { scopes = [], grantedBy = null, grantedAt } = isConnected ? details : {};
      return {
        key,
        isConnected,
        generation,
        scopes,
        wantedScopes,
        grantedBy,
        grantedAt: grantedAt ? new Date(grantedAt) : null,
      };
    });
  }

  async clientMetadata(): Promise<JsonObject> {
    const publicUrl = this.#context.publicUrl();
    return { client_id: publicUrl + OAUTH_PATHS.clientMetadata, ...describeClient(publicUrl) };
  }
}

/** Nothing in the answer is believed, not even an error, until it is known whose it is. */
async function checkAnswer(server: OAuthServer, attempt: Attempt, query: URLSearchParams) {
  if (attempt.binding !== bindingOf(server))
    throw refused(server, 'its settings have changed since the consent was begun. Start again from the link.');
  const { validateAuthorizationResponseIssuer } = await import('@modelcontextprotocol/client');
  const { issuer, sendsIssuer = false } = attempt.provider;
  try {
    const iss = query.get('iss') ?? undefined;
    validateAuthorizationResponseIssuer({ iss, expectedIssuer: issuer, issParameterSupported: sendsIssuer });
  } catch {
    throw refused(server, `the answer does not name ${issuer} as its issuer, so another provider may have sent it.`);
  }
}
