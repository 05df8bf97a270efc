// Requests to a provider's token and revocation endpoints. The SDK's would follow a redirect with the credentials, quote
// whole replies in their errors, and not say whether a refresh token may have been spent.
import type { OAuthServer, Unprepared } from '@belay/runtime';
import type { JsonObject } from '@belay/workflow-model';
import { asUnprepared, type FailureError } from '../failure.ts';
import { retryAfterMs } from '../http/read-response.ts';
import { type Provider, scopesIn } from './discovery.ts';
import {
  isOutageStatus,
  NoReply,
  type ProviderHttp,
  quoteError,
  REQUEST_MS,
  type Reply,
  refused,
  unavailable,
} from './provider-http.ts';

/** Generous, since giving up on a refresh costs a consent. */
const TOKEN_REQUEST_MS = 30_000;
const BUSY = new Set<unknown>(['temporarily_unavailable', 'server_error', 'slow_down']);
const BAD_CLIENT = new Set<unknown>(['invalid_client', 'incorrect_client_credentials']);
const SECRET_PARAMETERS = ['code', 'code_verifier', 'refresh_token'];

export interface Client {
  readonly id: string;
  /** From a registration. A configured secret is never stored. */
  readonly secret?: string | undefined;
  /** How it authenticates, once that is known. */
  readonly method?: string | undefined;
  /** Its row, if Belay registered it. */
  readonly registration?: { readonly id: string; readonly version: string } | undefined;
}

export interface Party {
  readonly server: OAuthServer;
  readonly provider: Provider;
  readonly client: Client;
}

export interface Issued {
  readonly kind: 'issued';
  readonly accessToken: string;
  readonly refreshToken: string | undefined;
  /** Absent if the provider does not say. */
  readonly lifeMs: number | undefined;
  readonly scopes: readonly string[] | undefined;
  /** With the method that worked. */
  readonly client: Client;
}

export interface NotIssued {
  /**
   * - `outage`: the provider did not act on the request.
   * - `unknown`: it may have, and its answer is lost.
   * - `bad_client` and `rejected`: it refused the client, or else what was presented.
   */
  readonly kind: 'outage' | 'unknown' | 'bad_client' | 'rejected';
  readonly failure: Unprepared;
}

export async function requestTokens(
  http: ProviderHttp,
  party: Party,
  given: Record<string, string>,
): Promise<Issued | NotIssued> {
  const { provider, client } = party;
  const parameters = { ...given, ...(provider.resource && { resource: provider.resource }) };
  const send = async (method: string) => {
    const using = { ...party, client: { ...client, method } };
    try {
      const reply = await post(http, using, provider.tokenUrl, parameters, TOKEN_REQUEST_MS);
      return readReply(using, reply, [secretOf(party), ...SECRET_PARAMETERS.map((name) => given[name])]);
    } catch (error) {
      if (!(error instanceof NoReply)) throw error;
      return notIssued(error.mayHaveArrived ? 'unknown' : 'outage', error);
    }
  };
  const [first = 'none', second] = methodsOf(party);
  const answer = await send(first);
  // Nothing tells which method a configured client was set up with. A refused client has spent nothing.
  if (!second || answer.kind !== 'bad_client') return answer;
  return send(second);
}

/** Best effort (RFC 7009). */
export async function revokeTokens(
  http: ProviderHttp,
  party: Party,
  tokens: { readonly accessToken: string; readonly refreshToken?: string | undefined },
): Promise<void> {
  const { revocationUrl } = party.provider;
  for (const [hint, token] of Object.entries({
    refresh_token: tokens.refreshToken,
    access_token: tokens.accessToken,
  })) {
    if (!revocationUrl || !token) continue;
    const reply = await post(http, party, revocationUrl, { token, token_type_hint: hint }, REQUEST_MS / 2).catch(
      () => null,
    );
    if (!reply) return;
  }
}

function secretOf({ server: { oauth }, client }: Party): string | undefined {
  return client.secret ?? (client.id === oauth.clientId ? oauth.clientSecret : undefined);
}

/** In the order to try them. */
function methodsOf(party: Party): string[] {
  const { client, provider } = party;
  if (!secretOf(party)) return ['none'];
  if (client.method && client.method !== 'none') return [client.method];
  const both = ['client_secret_basic', 'client_secret_post'];
  const offered = both.filter((method) => provider.authMethods?.includes(method));
  return offered.length > 0 ? offered : both;
}

function post(http: ProviderHttp, party: Party, url: string, parameters: Record<string, string>, timeoutMs: number) {
  const { id } = party.client;
  const secret = secretOf(party) ?? '';
  const [method] = methodsOf(party);
  const isBasic = method === 'client_secret_basic';
  const pair = [id, secret].map((part) => encodeURIComponent(part.toWellFormed())).join(':');
  const headers = {
    accept: 'application/json',
    'content-type': 'application/x-www-form-urlencoded',
    ...(isBasic && { authorization: `Basic ${btoa(pair)}` }),
  };
  const credentials = isBasic ? {} : { client_id: id, ...(secret && { client_secret: secret }) };
  const body = new URLSearchParams({ ...parameters, ...credentials }).toString();
  return http.request(party.server, new URL(url), { method: 'POST', headers, body }, { timeoutMs });
}

function readReply(party: Party, reply: Reply, secrets: (string | undefined)[]): Issued | NotIssued {
  const { server, provider } = party;
  const { status, fields } = reply;
  const issued = status < 300 && fields && readTokens(fields, party.client);
  if (issued) return issued;
  const code = typeof fields?.error === 'string' ? fields.error : undefined;
  const said = quoteError(fields, secrets);
  const answered = `${new URL(provider.tokenUrl).origin} answered HTTP ${status}${said && ` (${said})`}`;
  const check = `Check ${server.definedAt}.`;
  if (status < 300 && !code)
    return notIssued('unknown', refused(server, `${answered}, with no bearer token. ${check}`));
  if (isOutageStatus(status) || BUSY.has(code)) {
    // A proxy gives the other statuses, also after it has passed the request on.
    const isRefusal = BUSY.has(code) || [429, 500, 503].includes(status);
    return notIssued(
      isRefusal ? 'outage' : 'unknown',
      unavailable(server, `${answered}.`, retryAfterMs(reply.headers)),
    );
  }
  if (BAD_CLIENT.has(code) || (status === 401 && code !== 'invalid_grant')) {
    const advice = server.oauth.clientId ? `Check client_id and client_secret under ${server.definedAt}.` : '';
    return notIssued('bad_client', refused(server, `${answered}, and so refused Belay's client. ${advice}`.trim()));
  }
  // A redirect, a firewall or a wrong address says nothing about the grant.
  if (!code && status !== 400)
    return notIssued('outage', refused(server, `${answered} at its token endpoint. ${check}`));
  return notIssued('rejected', refused(server, `${answered}.${adviseOn(server, code)}`));
}

/** A sentence to append, for the errors that settings can cure. */
export function adviseOn({ definedAt }: OAuthServer, code: string | null | undefined): string {
  if (code === 'invalid_scope') return ` Check scopes under ${definedAt}.`;
  return code === 'invalid_target' ? ` Set resource under ${definedAt} to the server's name there, or to false.` : '';
}

function readTokens(fields: JsonObject, client: Client): Issued | undefined {
  const { access_token: accessToken, refresh_token: refresh, token_type: type, expires_in: life, scope } = fields;
  if (typeof accessToken !== 'string' || !/^[!-~]+$/.test(accessToken)) return undefined;
  // Providers have many names for a bearer token. These two are not one.
  if (typeof type === 'string' && /^(dpop|mac)$/i.test(type)) return undefined;
  const seconds = typeof life === 'string' || typeof life === 'number' ? Number(life) : 0;
  return {
    kind: 'issued',
    accessToken,
    refreshToken: typeof refresh === 'string' && refresh !== '' ? refresh : undefined,
    lifeMs: seconds > 0 && seconds < 2 ** 40 ? seconds * 1000 : undefined,
    scopes: typeof scope === 'string' ? scopesIn(scope) : undefined,
    client,
  };
}

export function notIssued(kind: NotIssued['kind'], { failure }: FailureError): NotIssued {
  return { kind, failure: asUnprepared(failure) };
}
