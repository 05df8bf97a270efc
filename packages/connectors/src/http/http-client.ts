import { setMaxListeners } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { LookupFunction } from 'node:net';
import { errorCode } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';

const CONNECT_MS = 10_000;

/**
 * A request on a connection that the server is just closing has an unknown outcome. So idle connections are given up
 * before the shortest usual server limit, which is two seconds.
 */
const AGENT_OPTIONS = { keepAlive: true, timeout: 1500 };

/** The connection was never made, so no byte of the request left this process. */
export class NeverConnected extends Error {}

/** Throws a `FailureError` for an address that may not be reached, and else gives the way to resolve its name. */
export type HostGuard = (url: URL) => LookupFunction;

/**
 * The global `fetch` cannot say whether a request that failed was written, and it gives up on an answer after five
 * minutes, whatever the call's timeout.
 */
export class HttpClient {
  readonly #plain = new http.Agent(AGENT_OPTIONS);
  readonly #secure = new https.Agent(AGENT_OPTIONS);
  readonly #guard: HostGuard | undefined;

  constructor(guard?: HostGuard) {
    this.#guard = guard;
  }

  request(url: URL, init: RequestInit): Promise<http.IncomingMessage> {
    const isSecure = url.protocol === 'https:';
    const { signal } = init;
    // A transport uses one signal for any number of concurrent requests.
    if (signal) setMaxListeners(0, signal);
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const request = (isSecure ? https : http).request(url, {
        method: init.method,
        headers: { 'user-agent': 'belay', ...Object.fromEntries(new Headers(init.headers)) },
        agent: isSecure ? this.#secure : this.#plain,
        ...(this.#guard && { lookup: this.#guard(url) }),
      });
      // Not the `signal` option: it would destroy the socket even after another request has taken it over.
      // Nor once the response is whole, since its socket is then on its way back to the agent, with no error listener.
      let response: http.IncomingMessage | undefined;
      const abort = () => {
        if (!response?.complete) request.destroy(new DOMException('The request was aborted', 'AbortError'));
      };
      signal?.addEventListener('abort', abort);
      request.once('close', () => signal?.removeEventListener('abort', abort));

      let isConnected = false;
      request.once('socket', (socket) => {
        isConnected = request.reusedSocket || !socket.connecting;
        if (isConnected) return;
        const timer = setTimeout(() => request.destroy(new Error('no connection in time')), CONNECT_MS);
        request.once('close', () => clearTimeout(timer));
        socket.once(isSecure ? 'secureConnect' : 'connect', () => {
          isConnected = true;
          clearTimeout(timer);
          socket.setKeepAlive(true, 15_000);
        });
      });
      request.on('error', (error) => {
        const isExplained = isConnected || signal?.aborted || error instanceof FailureError;
        reject(isExplained ? error : new NeverConnected(errorCode(error) ?? error.message));
      });
      request.once('response', (incoming) => resolve((response = incoming)));
      request.end(typeof init.body === 'string' ? init.body : undefined);
    });
  }

  close(): void {
    this.#plain.destroy();
    this.#secure.destroy();
  }
}

/** A client for each namespace, so that no two share a connection. */
export class HttpClients {
  readonly #clients = new Map<string, HttpClient>();

  of(namespace: string): HttpClient {
    const client = this.#clients.get(namespace) ?? new HttpClient();
    this.#clients.set(namespace, client);
    return client;
  }

  close(): void {
    for (const client of this.#clients.values()) client.close();
  }
}
