/**
 * Connects through a forward proxy. A tunnel is asked for even for plain HTTP: if it cannot be opened, the request is
 * known never to have been sent, whereas a proxy's 502 or 503 to a forwarded request proves nothing.
 */
import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP, isIPv6, type LookupFunction, type Socket } from 'node:net';
import { bareHost, portOf, proxyHeaders } from '@belay/runtime';
import { errorCode, messageOf } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';

/** The proxy opens no tunnel to that port, or none at all. It may still forward plain HTTP. */
export class TunnelRefused extends Error {}

/** Some proxies refuse a tunnel by closing the connection, but so does one that is restarting. */
export class TunnelDropped extends TunnelRefused {}

const REFUSALS = new Set([400, 403, 405, 501]);

/**
 * Gives a socket that leads to `target`. With `lookup`, the name is resolved and checked here, and the proxy is given
 * the address, so that it cannot resolve the name to another. No error holds the proxy's password.
 */
export async function openTunnel(
  proxy: URL,
  target: URL,
  lookup: LookupFunction | undefined,
  signal: AbortSignal,
): Promise<Socket> {
  const name = bareHost(target);
  const host = lookup && isIP(name) === 0 ? await resolveWith(lookup, name) : name;
  const authority = `${isIPv6(host) ? `[${host}]` : host}:${portOf(target)}`;
  const request = (proxy.protocol === 'https:' ? httpsRequest : httpRequest)({
    host: bareHost(proxy),
    port: portOf(proxy),
    servername: isIP(bareHost(proxy)) === 0 ? bareHost(proxy) : '',
    method: 'CONNECT',
    path: authority,
    headers: { host: authority, connection: 'keep-alive', ...proxyHeaders(proxy) },
    agent: false,
    signal,
  });
  request.on('error', () => undefined).end();
  const where = `the proxy at ${proxy.host}`;
  const [{ statusCode = 0 }, socket]: [IncomingMessage, Socket] = await once(request, 'connect').then(
    ([response, opened]) => [response, opened],
    (error: unknown) => {
      if (errorCode(error) === 'ECONNRESET') throw new TunnelDropped(`${where} closed the connection`);
      throw new Error(
        `${where} is not reached: ${signal.aborted ? 'no connection in time' : (errorCode(error) ?? messageOf(error))}`,
      );
    },
  );
  if (statusCode >= 200 && statusCode < 300) return socket;
  socket.destroy();
  const answered = `${where} answered HTTP ${statusCode}`;
  // tinyproxy answers a wrong password with 401.
  if (statusCode === 407 || statusCode === 401) throw unauthorized(proxy, target);
  throw REFUSALS.has(statusCode) ? new TunnelRefused(answered) : new Error(answered);
}

export function unauthorized(proxy: URL, target: URL): FailureError {
  const variable = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const message = `The proxy at ${proxy.host} does not let Belay in. Check the user and the password in ${variable}.`;
  return new FailureError({ kind: 'refused', code: 'proxy_unauthorized', message });
}

function resolveWith(lookup: LookupFunction, name: string): Promise<string> {
  return new Promise((resolve, reject) => {
    lookup(name, {}, (error, address) => {
      if (!error) resolve(typeof address === 'string' ? address : (address[0]?.address ?? ''));
      else if (error instanceof FailureError) reject(error);
      else reject(new Error(`${errorCode(error)}: Belay must resolve the name itself to check it, even with a proxy`));
    });
  });
}
