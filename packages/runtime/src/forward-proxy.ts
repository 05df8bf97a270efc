// Decides which outgoing requests go through a forward proxy, by HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
import { createRequire } from 'node:module';
import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { errorCode, messageOf } from '@belay/workflow-model';
import type * as Undici from 'undici';

type Environment = Readonly<Record<string, string | undefined>>;

/** In the order in which they count. As with curl, the lower-case name wins. */
export const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY', 'no_proxy', 'NO_PROXY'];

/** A proxy's address, which may lack its scheme. Null if it is not that of an HTTP proxy. */
export function readProxyAddress(written: string): URL | null {
  const url = URL.parse(written.includes('://') ? written : `http://${written}`);
  // An address with more than that has most likely been cut at a slash or the like in its password.
  return url && /^https?:$/.test(url.protocol) && url.pathname + url.search + url.hash === '/' ? url : null;
}

/** The proxy for a request to `url`, or undefined if it goes directly. */
export function proxyFor(url: URL, env: Environment = process.env): URL | undefined {
  const read = (name: string) => (env[name] ?? env[name.toUpperCase()])?.trim();
  const written = read(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  const proxy = written ? readProxyAddress(written) : null;
  // To a proxy on another machine, a loopback address would mean that machine.
  if (!proxy || (isLoopbackUrl(url) && !isLoopbackUrl(proxy))) return undefined;
  const exceptions =
    read('no_proxy')
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  return exceptions.some((exception) => covers(exception, url)) ? undefined : proxy;
}

const plainFetch = fetch;
const dispatchers = new Map<string, Undici.Dispatcher>();

/** `fetch`, through the proxy if `url` has one. Its errors say what went wrong, and whether the proxy had a part in it. */
export async function fetchByProxyRules(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const proxy = proxyFor(new URL(url));
  const refused = `the proxy at ${proxy?.host} refused the user and the password in its address`;
  const options = proxy ? Object.assign({ dispatcher: dispatcherThrough(proxy) }, init) : init;
  const response = await plainFetch(url, options).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    const cause = innermostCause(error);
    const reason = messageOf(cause);
    if (proxy && /\((401|407)\)/.test(reason)) throw new Error(refused);
    const advice = certificateAdvice(cause);
    const route = proxy ? `, through the proxy at ${proxy.host}` : '';
    throw new Error(`${reason.replace(/;.*/, '')}${advice ? ` (${advice})` : ''}${route}`);
  });
  // tinyproxy answers a wrong password with 401. Neither Belay nor an issuer of keys asks for Basic authentication.
  if (proxy && /^Basic/i.test(response.headers.get('www-authenticate') ?? '')) throw new Error(refused);
  return response;
}

function innermostCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? innermostCause(error.cause) : error;
}

/** What to tell the user, if the error is about a certificate whose signer is not known. */
export function certificateAdvice(error: unknown): string | undefined {
  return /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/.test(errorCode(error) ?? '')
    ? 'if a CA of your own signed its certificate, name that in NODE_EXTRA_CA_CERTS'
    : undefined;
}

/** The `Authorization` header for the user name and password in a URL. */
export function basicAuthorization({ username, password }: URL): string {
  return `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  return proxy.username || proxy.password ? { 'proxy-authorization': basicAuthorization(proxy) } : {};
}

/** undici is loaded only by a process that has a proxy. */
function dispatcherThrough(proxy: URL): Undici.Dispatcher {
  const known = dispatchers.get(proxy.href);
  if (known) return known;
  const { ProxyAgent }: typeof Undici = createRequire(import.meta.url)('undici');
  // undici would send nothing for a user without a password, and throw on a password with a bare percent sign.
  const headers = proxyHeaders(proxy);
  // Many proxies open tunnels only to port 443, so plain HTTP is handed over as it is.
  const dispatcher = new ProxyAgent({ uri: proxy.origin, headers, proxyTunnel: false });
  dispatchers.set(proxy.href, dispatcher);
  return dispatcher;
}

/** Without an IPv6 address's brackets, or the dot that may end a name. */
export function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.$/g, '');
}

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === 'https:' ? '443' : '80');
}

export function isLoopbackUrl(url: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1?)$/.test(bareHost(url));
}

/** An entry of NO_PROXY is `*`, an address or a range of them, or a domain with all beneath it. It may have a port. */
function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const host = bareHost(url);
  const [, inBrackets, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
  if (port !== undefined && port !== portOf(url)) return false;
  const listed = inBrackets ?? plain ?? entry;
  const [address = '', bits] = listed.split('/');
  const family = isIP(address);
  if (family === 0) {
    const domain = listed.replace(/^\*?\.|\.$/g, '');
    return domain !== '' && isIP(host) === 0 && (host === domain || host.endsWith(`.${domain}`));
  }
  const [type, width] = family === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (isIP(host) !== family || (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= width))) return false;
  const range = new BlockList();
  range.addSubnet(address, Number(bits ?? width), type);
  return range.check(host, type);
}
