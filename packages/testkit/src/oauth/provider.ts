import { generateKeyPairSync, randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { ClientMetadata, Configuration, KoaContextWithOIDC, Provider } from 'oidc-provider';
import { z } from 'zod';
import { serveOnLoopback } from '../loopback.ts';

const SCOPES = ['read', 'write', 'admin'];
const DAY_SECONDS = 86_400;

export interface ProviderOptions {
  /** Configured clients. One for the client credentials grant is always there: see `machine`. */
  readonly clients?: readonly ClientMetadata[];
  /** Dynamic registration. On by default. */
  readonly registration?: boolean;
  /** Turns on client ID metadata documents, and fetches them. Their ids are HTTPS addresses, which a test must map. */
  readonly fetchClientDocument?: (url: string) => Promise<Response>;
  /** The library's own rule: a refresh token needs the scope `offline_access` and `prompt=consent`. */
  readonly needsOfflineAccess?: boolean;
  /** Signed access tokens, which cannot be revoked, for a server that checks them against `/jwks`. */
  readonly jwt?: boolean;
  readonly tokenSeconds?: number;
}

/** A request to the token, registration or revocation endpoint. */
export interface ProviderRequest {
  /** A grant type, `registration` or `revocation`. */
  readonly kind: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly status: number;
  readonly error: string | undefined;
}

export interface TokenHolder {
  /** Null for client credentials. */
  readonly account: string | null;
  readonly clientId: string;
  readonly scopes: readonly string[];
  readonly resource: string;
}

export type OAuthProvider = Awaited<ReturnType<typeof startOAuthProvider>>;

const answerSchema = z
  .object({ access_token: z.string(), refresh_token: z.string(), client_secret: z.string(), error: z.string() })
  .partial()
  .catch({});

/**
 * oidc-provider on loopback. It requires PKCE, binds each token to its `resource`, rotates refresh tokens, and ends the
 * grant when one is used twice. Any name is an account. Its pages are replaced, since the library's load web fonts.
 */
export async function startOAuthProvider(options: ProviderOptions = {}) {
  const library = await import('oidc-provider');
  const server = await serveOnLoopback((request, response) =>
    request.url?.startsWith('/interaction/')
      ? interact(oidc, grants, request, response).catch((error) => response.writeHead(400).end(String(error)))
      : callback(request, response),
  );
  const grants = new Map<string, string>();
  const provider = {
    url: server.url,
    close: server.close,
    tokenUrl: `${server.url}/token`,
    authorizationUrl: `${server.url}/auth`,
    machine: { client_id: 'machine', client_secret: 'the-secret-of-the-machine' },
    /** The life of the access tokens that are issued from now on. */
    tokenSeconds: options.tokenSeconds ?? 3600,
    accessTokens: [] as string[],
    refreshTokens: [] as string[],
    /** Those that registration gave out. */
    clientSecrets: [] as string[],
    requests: [] as ProviderRequest[],
    /** The query of each request to the authorization endpoint. */
    authorizations: [] as Record<string, string>[],
    /** HTTP statuses for the next requests to the token endpoint, which then do nothing. */
    refusals: [] as number[],
    /** Awaited after a request has taken effect, and before it is answered. */
    beforeAnswer: undefined as ((request: ProviderRequest) => unknown) | undefined,
    /** Every token and client secret that it has issued. */
    secrets: (): string[] => [...provider.accessTokens, ...provider.refreshTokens, ...provider.clientSecrets],
    count: (kind: string): number => provider.requests.filter((request) => request.kind === kind).length,
    /** Null if the token is unknown, expired or revoked. */
    async holderOf(token: string): Promise<TokenHolder | null> {
      const personal = await oidc.AccessToken.find(token);
      const found = personal ?? (await oidc.ClientCredentials.find(token));
      if (!found || found.isExpired) return null;
      const { clientId = '', scopes, aud } = found;
      return { account: personal?.accountId ?? null, clientId, scopes: [...scopes], resource: String(aud) };
    },
    /** Ends every access token before its time. Refresh tokens still work. */
    async expireAccessTokens(): Promise<void> {
      for (const token of provider.accessTokens) {
        await ((await oidc.AccessToken.find(token)) ?? (await oidc.ClientCredentials.find(token)))?.destroy();
      }
    },
    /** Withdraws one account's consent, or everyone's, as a person does at the provider. */
    async revoke(account?: string): Promise<void> {
      for (const [id, owner] of grants) {
        if (account !== undefined && account !== owner) continue;
        await Promise.all([oidc.AccessToken.revokeByGrantId(id), oidc.RefreshToken.revokeByGrantId(id)]);
        await (await oidc.Grant.find(id))?.destroy();
      }
    },
  };
  const machine = { ...provider.machine, grant_types: ['client_credentials'], response_types: [], redirect_uris: [] };
  const oidc: Provider = new library.Provider(server.url, {
    ...configure(options, () => provider.tokenSeconds),
    clients: [machine, ...(options.clients ?? [])],
  });
  oidc.use(async (context: KoaContextWithOIDC, next) => {
    if (context.path === '/auth') provider.authorizations.push(Object.fromEntries(context.URL.searchParams));
    const refusal = context.path === '/token' ? provider.refusals.shift() : undefined;
    if (refusal !== undefined) return void (context.status = refusal);
    await next();
    const route = context.oidc?.route;
    if (!['token', 'registration', 'revocation'].includes(route)) return;
    const answer = answerSchema.parse(context.body);
    if (answer.access_token) provider.accessTokens.push(answer.access_token);
    if (answer.refresh_token) provider.refreshTokens.push(answer.refresh_token);
    if (answer.client_secret) provider.clientSecrets.push(answer.client_secret);
    const params = { ...context.oidc.body };
    const kind = route === 'token' ? String(params['grant_type']) : route;
    const request = { kind, params, status: context.status, error: answer.error };
    provider.requests.push(request);
    await provider.beforeAnswer?.(request);
  });
  const callback = oidc.callback();
  return provider;
}

function configure(options: ProviderOptions, tokenSeconds: () => number): Configuration {
  const { registration = true, fetchClientDocument, needsOfflineAccess, jwt } = options;
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  return {
    jwks: { keys: [key] },
    cookies: { keys: [randomUUID()] },
    scopes: ['openid', 'offline_access', ...SCOPES],
    clockTolerance: 0,
    pkce: { required: () => true },
    rotateRefreshToken: true,
    expiresWithSession: () => false,
    ...(!needsOfflineAccess && { issueRefreshToken: (_context, client) => client.grantTypeAllowed('refresh_token') }),
    // Each authorization asks for consent anew, even in a browser that has given it before.
    loadExistingGrant({ oidc }) {
      const id = oidc.result?.consent?.grantId;
      return id === undefined ? undefined : oidc.provider.Grant.find(id);
    },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    clientBasedCORS: () => false,
    renderError(context, error) {
      context.type = 'text';
      context.body = JSON.stringify(error);
    },
    // The provider itself makes no request to any address.
    fetch: async (url) => fetchClientDocument?.(new Request(url).url) ?? new Response(null, { status: 404 }),
    ttl: {
      AccessToken: tokenSeconds,
      ClientCredentials: tokenSeconds,
      Grant: DAY_SECONDS,
      IdToken: DAY_SECONDS,
      Interaction: DAY_SECONDS,
      RefreshToken: DAY_SECONDS,
      Session: DAY_SECONDS,
    },
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      clientCredentials: { enabled: true },
      registration: { enabled: registration, issueRegistrationAccessToken: false },
      revocation: { enabled: true, allowedPolicy: (_context, client, token) => token.clientId === client.clientId },
      ...(fetchClientDocument && { clientIdMetadataDocument: { enabled: true, ack: 'draft-03' } }),
      resourceIndicators: {
        enabled: true,
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: SCOPES.join(' '),
          accessTokenFormat: jwt ? 'jwt' : 'opaque',
        }),
      },
    },
  };
}

const CONSENT_PAGE = `<!doctype html><html lang="en"><title>Consent</title><link rel="icon" href="data:,">
<form method="post"><label>Account <input name="account"></label>
<button name="answer" value="allow">Allow</button> <button name="answer" value="deny">Deny</button></form></html>`;

/** One page both signs the person in and takes their consent. `grants` gains the new grant's id and account. */
async function interact(
  oidc: Provider,
  grants: Map<string, string>,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const { params } = await oidc.interactionDetails(request, response);
  if (request.method === 'GET') return void response.writeHead(200, { 'content-type': 'text/html' }).end(CONSENT_PAGE);
  const form = new URLSearchParams(await text(request));
  if (form.get('answer') === 'deny') return oidc.interactionFinished(request, response, { error: 'access_denied' });
  const asked = z.object({ client_id: z.string(), scope: z.string().default(''), resource: z.string().optional() });
  const { client_id: clientId, scope, resource } = asked.parse(params);
  const accountId = form.get('account') ?? '';
  const grant = new oidc.Grant({ accountId, clientId });
  grant.addOIDCScope(scope);
  if (resource !== undefined) grant.addResourceScope(resource, scope);
  const grantId = await grant.save();
  grants.set(grantId, accountId);
  return oidc.interactionFinished(request, response, { login: { accountId }, consent: { grantId } });
}
