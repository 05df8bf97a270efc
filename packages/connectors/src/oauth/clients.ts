// Decides who Belay is to a provider: the configured client, its own metadata document, or a registration.
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type GrantKey, isLoopbackUrl, OAUTH_PATHS, type OAuthServer, type StoredClient } from '@belay/runtime';
import type { OAuthContext } from './context.ts';
import type { Discovered, Provider } from './discovery.ts';
import { idOf, idOfGrant, union } from './grants.ts';
import { isOutageStatus, quoteError, REQUEST_MS, refused, unavailable } from './provider-http.ts';
import { type Client, type Party, requestTokens } from './token-endpoint.ts';

/** After this long, a process that began to register counts as dead. */
const CLAIM_MS = REQUEST_MS + 2000;
const WAIT_MS = 50;
/** An older registration is checked before a browser is sent off with it. */
const KNOWN_FOR_MS = 5 * 60_000;

interface Registration extends Omit<Client, 'registration'> {
  readonly scopes: readonly string[];
  readonly expiresAt?: number | undefined;
}

/** What Belay says of itself, in its metadata document and when it registers. */
export function describeClient(publicUrl: string) {
  return {
    client_name: 'Belay',
    redirect_uris: [publicUrl + OAUTH_PATHS.callback],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: 'none',
    application_type: isLoopbackUrl(new URL(publicUrl)) ? 'native' : 'web',
  };
}

/** For a consent that asks for `found.scopes`. Rejects with a `FailureError`. */
export async function chooseClient(
  context: OAuthContext,
  server: OAuthServer,
  key: GrantKey,
  found: Discovered,
): Promise<Client> {
  const { provider } = found;
  if (server.oauth.clientId) return configuredClient(context, server, provider);
  const own = new URL(context.publicUrl() + OAUTH_PATHS.clientMetadata);
  if (provider.readsClientMetadata && own.protocol === 'https:' && !isLoopbackUrl(own)) return { id: own.href };
  if (provider.registrationUrl) return registeredClient(context, server, key, found);
  throw refused(server, `its provider does not let clients register. ${createByHand(context, server)}`);
}

function createByHand({ publicUrl }: OAuthContext, { definedAt }: OAuthServer): string {
  return `Create a client there with the redirect address ${publicUrl()}${OAUTH_PATHS.callback}, and give its client_id under ${definedAt}.`;
}

/** A server names its own provider, so it could have a secret sent anywhere. A secret stays with the first that took it. */
export async function configuredClient(
  context: OAuthContext,
  server: OAuthServer,
  provider: Provider,
): Promise<Client> {
  const pin = pinOf(server, provider);
  const earlier: typeof pin | null = pin && JSON.parse(open(context, pin.id, await context.store.readClient(pin.id)));
  if (pin && earlier?.secretHash === pin.secretHash && earlier.issuer !== pin.issuer) {
    const problem = `its client_secret belongs to ${earlier.issuer}, and the server now names ${pin.issuer} as its provider.`;
    const advice = `If that is right, give a secret from that provider, or its token_url, under ${server.definedAt}.`;
    throw refused(server, `${problem} ${advice}`);
  }
  return { id: server.oauth.clientId ?? '' };
}

/** Call it once the provider has taken the configured secret. */
export async function pinSecret(context: OAuthContext, { server, provider }: Party): Promise<void> {
  const pin = pinOf(server, provider);
  if (!pin) return;
  const row = await context.store.readClient(pin.id);
  await context.store.writeClient(pin.id, row?.version ?? null, randomUUID(), seal(context, pin.id, pin));
}

function pinOf({ name, oauth }: OAuthServer, { issuer, tokenUrl }: Provider) {
  if (!oauth.clientSecret || oauth.tokenUrl) return undefined;
  return { id: idOf(name, oauth.clientId), secretHash: idOf(oauth.clientSecret), issuer: issuer ?? tokenUrl };
}

/** After the provider has refused the client. The next consent registers again. */
export async function dropRegistration({ store }: OAuthContext, { registration }: Client): Promise<void> {
  if (registration) await store.deleteClient(registration.id, registration.version);
}

/** Each namespace has its own, since providers remember and revoke consent by client. */
async function registeredClient(context: OAuthContext, server: OAuthServer, key: GrantKey, found: Discovered) {
  const { store } = context;
  const { provider } = found;
  const id = idOf(key.namespace, server.name, provider.issuer, provider.tokenUrl, context.publicUrl());
  // Some providers allow a client only the scopes that it registered, and refuse any that they do not list.
  const listed = (scopes: readonly string[]) =>
    scopes.filter((scope) => provider.supportedScopes?.includes(scope) ?? true);
  const asClient = ({ id: clientId, secret, method }: Registration, version: string): Client => ({
    id: clientId,
    secret,
    method,
    registration: { id, version },
  });
  for (;;) {
    const row = await store.readClient(id);
    if (row?.secret === null && row.ageMs < CLAIM_MS) {
      await sleep(WAIT_MS, undefined, { signal: context.closed });
      continue;
    }
    const known: Registration | null = JSON.parse(open(context, id, row));
    if (row && known && fits(known, listed(found.scopes))) {
      const client = asClient(known, row.version);
      // A provider that has forgotten a client shows an error page and sends nobody back, so the attempt stays open.
      const isInDoubt = row.ageMs > KNOWN_FOR_MS || (await store.hasAttempt(idOfGrant(key)));
      if (!isInDoubt || (await isKnown(context, { server, provider, client }))) return client;
    }
    const [claim, version] = [randomUUID(), randomUUID()];
    if (!(await store.writeClient(id, row?.version ?? null, claim, null))) continue;
    const scopes = listed(union(found.scopes, found.serverScopes, known?.scopes));
    const made = await register(context, server, provider, scopes).catch(async (error) => {
      await store.deleteClient(id, claim);
      throw error;
    });
    if (await store.writeClient(id, claim, version, seal(context, id, made))) return asClient(made, version);
  }
}

function fits({ scopes, expiresAt = Number.POSITIVE_INFINITY }: Registration, needed: readonly string[]): boolean {
  return expiresAt > Date.now() + KNOWN_FOR_MS && needed.every((scope) => scopes.includes(scope));
}

/** A provider checks the client before the code, so its answer to a code that it never issued tells. */
async function isKnown({ http, publicUrl }: OAuthContext, party: Party): Promise<boolean> {
  const code = randomBytes(32).toString('base64url');
  const probe = { code, code_verifier: code, redirect_uri: publicUrl() + OAUTH_PATHS.callback };
  return (await requestTokens(http, party, { grant_type: 'authorization_code', ...probe })).kind !== 'bad_client';
}

/** RFC 7591. */
async function register(
  context: OAuthContext,
  server: OAuthServer,
  { registrationUrl = '', authMethods }: Provider,
  scopes: readonly string[],
): Promise<Registration> {
  const asked =
    ['none', 'client_secret_basic', 'client_secret_post'].find((name) => authMethods?.includes(name)) ?? 'none';
  const scope = scopes.join(' ') || undefined;
  const body = JSON.stringify({ ...describeClient(context.publicUrl()), token_endpoint_auth_method: asked, scope });
  const headers = { accept: 'application/json', 'content-type': 'application/json' };
  const url = new URL(registrationUrl);
  const { status, fields } = await context.http.request(server, url, { method: 'POST', headers, body });
  const { client_id: id, client_secret: secret, client_secret_expires_at: end } = fields ?? {};
  if (status >= 300 || typeof id !== 'string' || id === '') {
    const said = quoteError(fields, []);
    const problem = `${url.origin} did not register Belay as a client: HTTP ${status}${said && ` (${said})`}.`;
    throw isOutageStatus(status)
      ? unavailable(server, problem)
      : refused(server, `${problem} ${createByHand(context, server)}`);
  }
  const given = fields?.token_endpoint_auth_method;
  // Some providers give a secret to a public client too, and then refuse it.
  const hasSecret = typeof secret === 'string' && secret !== '' && given !== 'none';
  return {
    id,
    scopes,
    ...(hasSecret && {
      secret,
      method: given === 'client_secret_basic' || given === 'client_secret_post' ? given : undefined,
      expiresAt: typeof end === 'number' && end > 0 ? end * 1000 : undefined,
    }),
  };
}

function seal({ cipher }: OAuthContext, id: string, value: object): string {
  return cipher.encrypt(JSON.stringify(value), `oauth_clients/${id}`);
}

/** JSON text, which is `null` if nothing is stored. */
function open({ cipher }: OAuthContext, id: string, row: StoredClient | null): string {
  return row?.secret ? cipher.decrypt(row.secret, `oauth_clients/${id}`) : 'null';
}
