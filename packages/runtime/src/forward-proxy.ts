// Decides which outgoing requests go through a forward proxy, by HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
import { createRequire } from 'node:module';
import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import type { Dispatcher, ProxyAgent } from 'undici';

type Environment = Readonly<Record<string, string | undefined>>;

/** In the order in which they count. As with curl, the lower-case name wins. */
export const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY', 'no_proxy', 'NO_PROXY'];

/** A proxy's address, which may lack its scheme. Null if it is not that of an HTTP proxy. */
export function readProxyAddress(written: string): URL | null {
  const url = URL.parse(written.includes('://') ? written : `http://${written}`);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : null;
}

/** The proxy for a request to `url`, or undefined if it goes directly. */
export function proxyFor(url: URL, env: Environment = process.env): URL | undefined {
  const read = (name: string) => (env[name] ?? env[name.toUpperCase()])?.trim();
  const written = read(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  const proxy = written ? readProxyAddress(written) : null;
  // To a proxy on another machine, a loopback address would mean that machine.
  if (!proxy || (isLoopback(url) && !isLoopback(proxy))) return undefined;
  const exceptions =
    read('no_proxy')
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  return exceptions.some((exception) => covers(exception, url)) ? undefined : proxy;
}

/** A dispatcher for `fetch`. undici is loaded only by a process that has a proxy. */
export function dispatcherThrough(proxy: URL): Dispatcher {
  const Agent: typeof ProxyAgent = createRequire(import.meta.url)('undici/lib/dispatcher/proxy-agent.js');
  // undici would send nothing for a user without a password, and throw on a password with a bare percent sign.
  const credentials = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  const login = proxy.username || proxy.password ? { token: `Basic ${credentials}` } : {};
  // Many proxies open tunnels only to port 443, so plain HTTP is handed over as it is.
  return new Agent({ uri: proxy.origin, ...login, proxyTunnel: false });
}

/** `fetch`, through the proxy if `url` has one. */
export function fetchByProxyRules(url: string | URL, init: RequestInit): Promise<Response> {
  const proxy = proxyFor(new URL(url));
  return fetch(url, proxy ? Object.assign({ dispatcher: dispatcherThrough(proxy) }, init) : init);
}

/** Without an IPv6 address's brackets, or the dot that may end a name. */
export function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.$/g, '');
}

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === 'https:' ? '443' : '80');
}

function isLoopback(url: URL): boolean {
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
