// Finds a server's OAuth provider, in the order of the MCP authorization specification. The SDK's own discovery takes an
// outage for a server with no metadata, and refuses providers that offer only client credentials.
import type { OAuthServer } from '@belay/runtime';
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { z } from 'zod';
import { cardUrls } from '../a2a/directory.ts';
import { httpAddress } from '../http/http-address.ts';
import { discoveredUrl, isOutageStatus, type ProviderHttp, refused, unavailable } from './provider-http.ts';

const MOST_REDIRECTS = 3;
const PING = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' });

/** It is stored with each grant, so that a refresh token goes only to where it came from. */
export interface Provider {
  /** These two are absent unless the provider has metadata. */
  readonly issuer?: string | undefined;
  readonly metadataUrl?: string | undefined;
  readonly tokenUrl: string;
  readonly authorizationUrl?: string | undefined;
  readonly registrationUrl?: string | undefined;
  readonly revocationUrl?: string | undefined;
  readonly authMethods?: readonly string[] | undefined;
  readonly supportedScopes?: readonly string[] | undefined;
  /** It promises `iss` in its answers to the browser (RFC 9207). */
  readonly sendsIssuer?: boolean | undefined;
  readonly readsClientMetadata?: boolean | undefined;
  /** The `resource` parameter. */
  readonly resource?: string | undefined;
}

export interface Discovered {
  readonly provider: Provider;
  /** What to ask for. */
  readonly scopes: readonly string[];
  /** All that the server may ask for later. */
  readonly serverScopes: readonly string[];
}

/** Providers write null, or a wrong type, for what they do not have. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = lenient(z.string().min(1));
const texts = lenient(z.array(z.string()));

const resourceSchema = z.object({ resource: z.string(), authorization_servers: texts, scopes_supported: texts });
const metadataSchema = z.object({
  issuer: text,
  token_endpoint: z.string(),
  authorization_endpoint: text,
  registration_endpoint: text,
  revocation_endpoint: text,
  scopes_supported: texts,
  token_endpoint_auth_methods_supported: texts,
  code_challenge_methods_supported: texts,
  authorization_response_iss_parameter_supported: lenient(z.boolean()),
  client_id_metadata_document_supported: lenient(z.boolean()),
});
const flowSchema = z.object({ tokenUrl: z.string(), authorizationUrl: text, scopes: lenient(z.looseObject({})) });
const schemeSchema = z.object({
  oauth2MetadataUrl: text,
  openIdConnectUrl: text,
  flows: lenient(z.object({ authorizationCode: lenient(flowSchema), clientCredentials: lenient(flowSchema) })),
});

/** The words of a `scope` that are valid scopes. */
export function scopesIn(scope: string | undefined): string[] {
  return (scope ?? '').split(/\s+/).filter((word) => /^[!#-[\]-~]{1,500}$/.test(word));
}

/** Reads a `WWW-Authenticate` header, which may offer other schemes before `Bearer`. */
export async function readChallenge(header = ''): Promise<{ metadataUrl: URL | undefined; scopes: string[] }> {
  const { extractWWWAuthenticateParams } = await import('@modelcontextprotocol/client');
  const bearer = /(?:^|,)\s*(Bearer\s.*)/i.exec(header)?.[1] ?? '';
  const found = extractWWWAuthenticateParams(new Response(null, { headers: { 'www-authenticate': bearer } }));
  return { metadataUrl: found.resourceMetadataUrl, scopes: scopesIn(found.scope) };
}

/** Rejects with a `FailureError`. */
export async function discover(http: ProviderHttp, server: OAuthServer): Promise<Discovered> {
  const { tokenUrl, authorizationUrl, scopes, resource: given, clientId, clientSecret } = server.oauth;
  // Only the workers of a server's pool must have its variables, but a gateway asks for the consent.
  if ([server.url, tokenUrl, authorizationUrl, clientId, clientSecret].some((value) => /\$\{.+\}/.test(value ?? '')))
    throw refused(server, `this process lacks a variable of its url or of ${server.definedAt}. Set it here too.`);
  const search = new Search(http, server);
  const found = tokenUrl
    ? { provider: { tokenUrl, authorizationUrl }, scopes: [], serverScopes: [] }
    : await search.run();
  const provider: Provider = found.provider;
  const resource = given === false ? undefined : (given ?? provider.resource ?? search.ownAddress);
  return { ...found, provider: { ...provider, resource }, scopes: scopes ?? found.scopes };
}

class Search {
  /** The server's url without its query, which may hold a secret. */
  readonly ownAddress: string;
  readonly #http: ProviderHttp;
  readonly #server: OAuthServer;
  readonly #url: URL;
  readonly #headers: Record<string, string>;

  constructor(http: ProviderHttp, server: OAuthServer) {
    const { url, headers } = httpAddress(server, `"${server.name}"`, server.definedAt.replace('.oauth in ', ' in '));
    this.ownAddress = url.origin + (url.pathname === '/' ? '' : url.pathname);
    this.#http = http;
    this.#server = server;
    this.#url = url;
    this.#headers = Object.fromEntries(headers);
  }

  async run(): Promise<Discovered> {
    discoveredUrl(this.#server, this.ownAddress, 'the server itself, which names its provider,');
    const challenge = await this.#challenge();
    const described = await this.#resourceMetadata(challenge.metadataUrl);
    const [issuer] = described?.authorization_servers ?? [];
    const fromCard = issuer === undefined && this.#server.kind === 'a2a' ? await this.#fromCard() : undefined;
    const provider = issuer === undefined ? (fromCard?.provider ?? (await this.#atOrigin())) : await this.#of(issuer);
    const serverScopes = scopesIn((described?.scopes_supported ?? fromCard?.scopes)?.join(' '));
    return {
      provider: { ...provider, resource: described?.resource },
      scopes: challenge.scopes.length > 0 ? challenge.scopes : serverScopes,
      serverScopes,
    };
  }

  /** Makes a request that has no effect, with no token. */
  async #challenge() {
    const ask = (init: RequestInit, more = {}) => {
      const headers = { ...this.#headers, accept: 'application/json, text/event-stream', ...more };
      return this.#http.request(this.#server, this.#url, { ...init, headers }, { skipsBody: true });
    };
    const isMcp = this.#server.kind === 'http';
    const pinged = isMcp ? await ask({ method: 'POST', body: PING }, { 'content-type': 'application/json' }) : null;
    const reply = pinged && pinged.status !== 404 && pinged.status !== 405 ? pinged : await ask({});
    return readChallenge(reply.headers['www-authenticate']);
  }

  async #resourceMetadata(named: URL | undefined) {
    const { checkResourceAllowed } = await import('@modelcontextprotocol/client');
    const root = `${this.#url.origin}/.well-known/oauth-protected-resource`;
    const places = [...(named ? [named.href] : []), root + this.#url.pathname.replace(/\/$/, ''), root];
    for (const place of new Set(places)) {
      const { data } = resourceSchema.safeParse(await this.#get(place, 'its resource metadata'));
      if (!data) continue;
      const resource = URL.parse(data.resource);
      if (resource && checkResourceAllowed({ requestedResource: this.#url, configuredResource: resource })) return data;
      const problem = `its metadata describes another resource, ${data.resource.slice(0, 200)}.`;
      throw refused(this.#server, `${problem} Belay asks only for tokens that are meant for ${this.ownAddress}.`);
    }
    return undefined;
  }

  async #of(issuer: string): Promise<Provider> {
    const provider = await this.#byIssuer(issuer, (stated) => isSameIssuer(stated, issuer));
    if (provider) return provider;
    throw refused(this.#server, `its provider, ${issuer.slice(0, 200)}, has no metadata. ${this.#configureIt}`);
  }

  /** In MCP 2025-03-26 a server is its own provider, with fixed paths if it has no metadata. */
  async #atOrigin(): Promise<Provider> {
    const { origin } = this.#url;
    const provider = await this.#byIssuer(origin, (stated) => URL.parse(stated)?.origin === origin);
    if (provider) return provider;
    if (this.#server.kind === 'rest' || this.#server.kind === 'a2a')
      throw refused(this.#server, `it does not say who its provider is. ${this.#configureIt}`);
    return {
      tokenUrl: `${origin}/token`,
      authorizationUrl: `${origin}/authorize`,
      registrationUrl: `${origin}/register`,
    };
  }

  async #fromCard(): Promise<{ provider: Provider; scopes: string[] } | undefined> {
    for (const place of cardUrls(this.#url)) {
      const schemes = (await this.#get(place, 'its card'))?.securitySchemes;
      for (const written of Object.values(isJsonObject(schemes) ? schemes : {})) {
        const found = await this.#fromScheme(written);
        if (found) return found;
      }
    }
    return undefined;
  }

  async #fromScheme(written: Json) {
    if (!isJsonObject(written)) return undefined;
    // A2A 1.0 wraps a scheme in a field that names its type, and 0.3 does not.
    const { data } = schemeSchema.safeParse(
      written.oauth2SecurityScheme ?? written.openIdConnectSecurityScheme ?? written,
    );
    const flow = data?.flows?.[this.#needsBrowser ? 'authorizationCode' : 'clientCredentials'];
    const scopes = Object.keys(flow?.scopes ?? {});
    const place = data?.oauth2MetadataUrl ?? data?.openIdConnectUrl;
    const issuer = place?.replace(/\/\.well-known\/[^/]+/, '') ?? '';
    const provider = place && (await this.#byMetadata(place, (stated) => isSameIssuer(stated, issuer)));
    if (provider) return { provider, scopes };
    return flow && { provider: this.#endpoints(flow.tokenUrl, flow.authorizationUrl), scopes };
  }

  async #byIssuer(issuer: string, isExpected: (stated: string) => boolean): Promise<Provider | undefined> {
    const { buildDiscoveryUrls } = await import('@modelcontextprotocol/client');
    for (const { url } of buildDiscoveryUrls(discoveredUrl(this.#server, issuer, 'its provider'))) {
      const provider = await this.#byMetadata(url.href, isExpected);
      if (provider) return provider;
    }
    return undefined;
  }

  async #byMetadata(metadataUrl: string, isExpected: (stated: string) => boolean): Promise<Provider | undefined> {
    const server = this.#server;
    const { data } = metadataSchema.safeParse(await this.#get(metadataUrl, "its provider's metadata"));
    if (!data) return undefined;
    if (!data.issuer || !isExpected(data.issuer)) {
      const stated = data.issuer ? `another issuer, ${data.issuer.slice(0, 200)}` : 'no issuer';
      throw refused(server, `the metadata at ${metadataUrl} names ${stated}. ${this.#configureIt}`);
    }
    if (this.#needsBrowser && !data.code_challenge_methods_supported?.includes('S256'))
      throw refused(server, `its provider does not say that it supports PKCE with S256. ${this.#configureIt}`);
    const checked = (address: string | undefined, what: string) => address && discoveredUrl(server, address, what).href;
    return {
      issuer: data.issuer,
      metadataUrl,
      ...this.#endpoints(data.token_endpoint, data.authorization_endpoint),
      registrationUrl: checked(data.registration_endpoint, 'the registration endpoint'),
      revocationUrl: checked(data.revocation_endpoint, 'the revocation endpoint'),
      authMethods: data.token_endpoint_auth_methods_supported,
      supportedScopes: data.scopes_supported,
      sendsIssuer: data.authorization_response_iss_parameter_supported,
      readsClientMetadata: data.client_id_metadata_document_supported,
    };
  }

  #endpoints(token: string, authorization = ''): Provider {
    const tokenUrl = discoveredUrl(this.#server, token, 'the token endpoint').href;
    if (!this.#needsBrowser) return { tokenUrl };
    return {
      tokenUrl,
      authorizationUrl: discoveredUrl(this.#server, authorization, 'the authorization endpoint').href,
    };
  }

  /** Undefined if there is no such document. The configured headers go to the server's own origin only. */
  async #get(address: string, what: string, redirects = 0): Promise<JsonObject | undefined> {
    const url = discoveredUrl(this.#server, address, what);
    const headers = { ...(url.origin === this.#url.origin && this.#headers), accept: 'application/json' };
    const reply = await this.#http.request(this.#server, url, { headers });
    const { status } = reply;
    if (isOutageStatus(status) && status !== 501)
      throw unavailable(this.#server, `${url.origin} answered HTTP ${status} when it was asked for ${what}.`);
    const next = status >= 300 && status < 400 ? URL.parse(reply.headers.location ?? '', url.href) : null;
    if (next?.origin === url.origin && redirects < MOST_REDIRECTS) return this.#get(next.href, what, redirects + 1);
    return status === 200 ? reply.fields : undefined;
  }

  get #needsBrowser(): boolean {
    return this.#server.oauth.grant === 'authorization_code';
  }

  get #configureIt(): string {
    const keys = this.#needsBrowser ? 'authorization_url, token_url and client_id' : 'token_url';
    return `To do without discovery, give ${keys} under ${this.#server.definedAt}.`;
  }
}

function isSameIssuer(one: string, other: string): boolean {
  return one.replace(/\/$/, '') === other.replace(/\/$/, '');
}
