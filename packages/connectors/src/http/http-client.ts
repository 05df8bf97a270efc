/**
 * Sends HTTP requests with undici: each at most once, with no redirect followed and no time limit but the caller's
 * signal. The global `fetch` would not do, because it cannot say whether a request that failed had been written, and it
 * gives up on a response after five minutes.
 */

import { setMaxListeners } from 'node:events';
import { createRequire } from 'node:module';
import { isIP, type LookupFunction } from 'node:net';
import { Readable } from 'node:stream';
import { bareHost, basicAuthorization, certificateAdvice, proxyFor, proxyHeaders } from '@belay/runtime';
import { errorCode } from '@belay/workflow-model';
import type { buildConnector, Dispatcher, Pool } from 'undici';
import { FailureError } from '../failure.ts';
import { Intake, type Reading } from '../intake.ts';
import { LEASE_RAN_OUT, takeWriteCheck } from '../write-check.ts';
import { openTunnel, TunnelDropped, TunnelRefused, unauthorized } from './proxy-tunnel.ts';

const POOL_OPTIONS = {
  // A request that is written while the server closes the connection has an unknown outcome. So idle connections are
  // closed before the shortest usual limit of servers, which is two seconds.
  keepAliveTimeout: 1500,
  keepAliveMaxTimeout: 1500,
  keepAliveTimeoutThreshold: 1000,
  // Zero turns these off. The call's own timeout aborts the request.
  headersTimeout: 0,
  bodyTimeout: 0,
  // One request at a time on each connection. When a connection closes, undici sends pipelined requests again.
  pipelining: 1,
  allowH2: false,
} satisfies Pool.Options;

const CONNECT_OPTIONS = { timeout: 10_000, keepAliveInitialDelay: 15_000 };

/** These headers hold one value. If a server repeats one, the first counts. */
const SINGLE_HEADERS = new Set(['content-type', 'location', 'retry-after']);

/** How far a reader may lag before the connection is paused. */
const MOST_BUFFERED_BYTES = 64 * 1024;

export interface HttpResponse {
  readonly status: number;
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Read it to its end or destroy it. Until then it holds a connection. */
  readonly body: Readable;
  /** Whoever gathers the body in memory must go by this. */
  readonly pace: () => Reading;
}

/** The request failed before any byte of it was written, which proves that it had no effect. */
export class NeverSent extends Error {}

/**
 * Throws a `FailureError` if the URL's host is not allowed. Otherwise it returns the DNS lookup to connect with, which
 * checks the addresses that the host resolves to.
 */
export type HostGuard = (url: URL) => LookupFunction;

export class HttpClient {
  readonly #guard: HostGuard | undefined;
  readonly #intake: Intake;
  /** By origin. */
  readonly #pools = new Map<string, Pool>();
  /** The origins to which the proxy opens no tunnel, so that their requests are handed to it to forward. */
  readonly #forwarded = new Set<string>();
  /** Destroys every socket, including those that are still connecting, which `Pool.destroy` would leave open. */
  #sockets = new AbortController();

  constructor(guard?: HostGuard, intake = new Intake()) {
    this.#guard = guard;
    this.#intake = intake;
  }

  /** Whether a response is waiting for its turn to be read. */
  readonly isHeldBack = (): boolean => this.#intake.isHoldingBack(this);

  /**
   * Resolves when the response's headers arrive. Rejects with a `FailureError` if the guard refuses the host, and with
   * `NeverSent` if no byte was written. After any other error, an abort included, the server may have the request.
   */
  request(url: URL, init: RequestInit): Promise<HttpResponse> {
    return this.#request(url, init, this.#forwarded.has(url.origin), takeWriteCheck()?.mayWrite);
  }

  async #request(url: URL, init: RequestInit, isForwarded: boolean, mayWrite?: () => boolean): Promise<HttpResponse> {
    init.signal?.throwIfAborted();
    const lookup = this.#guard?.(url);
    const proxy = proxyFor(url);
    const forwarder = isForwarded ? proxy : undefined;
    const headers = {
      'user-agent': 'belay',
      ...(forwarder && { host: url.host, ...proxyHeaders(forwarder) }),
      ...((url.username || url.password) && { authorization: basicAuthorization(url) }),
      ...Object.fromEntries(new Headers(init.headers)),
    };
    const path = (forwarder ? url.origin : '') + url.pathname + url.search;
    const body = typeof init.body === 'string' ? init.body : null;
    const request = { method: init.method ?? 'GET', path, headers, body, idempotent: false };
    const pool = forwarder ? this.#poolFor(forwarder) : this.#poolFor(url, lookup, proxy);
    try {
      const response = await sendOnce(pool, request, init.signal, mayWrite);
      if (!forwarder || response.status !== 407) return { ...response, pace: () => this.#intake.read(this) };
      response.body.destroy();
      throw unauthorized(forwarder, url);
    } catch (error) {
      // A proxy that forwards a request resolves its name by itself, so a name that has to be checked needs a tunnel.
      const mayForward = url.protocol === 'http:' && !forwarder && (!lookup || isIP(bareHost(url)) !== 0);
      if (!(mayForward && error instanceof NeverSent && error.cause instanceof TunnelRefused)) throw error;
      if (!(error.cause instanceof TunnelDropped)) this.#forwarded.add(url.origin);
      return this.#request(url, init, true, mayWrite);
    }
  }

  /** Closes every connection, which fails the requests in flight. */
  close(): void {
    for (const pool of this.#pools.values()) void pool.destroy();
    this.#pools.clear();
    this.#sockets.abort();
    this.#sockets = new AbortController();
  }

  #poolFor(url: URL, lookup?: LookupFunction, proxy?: URL): Pool {
    const { origin } = url;
    const known = this.#pools.get(origin);
    if (known) return known;
    const { signal } = this.#sockets;
    setMaxListeners(0, signal);
    const connect = proxy ? connectThrough(proxy, url, lookup, signal) : { ...CONNECT_OPTIONS, signal, lookup };
    const pool = newPool(origin, { ...POOL_OPTIONS, connect });
    const forgetIfUnused = () => {
      const { connected, size } = pool.stats;
      if (connected === 0 && size === 0 && this.#pools.get(origin) === pool) this.#pools.delete(origin);
    };
    this.#pools.set(origin, pool.on('disconnect', forgetIfUnused).on('connectionError', forgetIfUnused));
    return pool;
  }
}

/** A client for each namespace, so that no two namespaces share a connection. */
export class HttpClients {
  readonly #clients = new Map<string, HttpClient>();
  readonly #intake: Intake;

  constructor(intake: Intake) {
    this.#intake = intake;
  }

  of(namespace: string): HttpClient {
    const client = this.#clients.get(namespace) ?? new HttpClient(undefined, this.#intake);
    this.#clients.set(namespace, client);
    return client;
  }

  close(): void {
    for (const client of this.#clients.values()) client.close();
  }
}

/**
 * Loads undici on first use, and only its pool. Its main module takes twice as long to load, and would replace
 * the dispatcher behind the global `fetch`, which users' modules call.
 */
function newPool(origin: string, options: Pool.Options): Pool {
  const UndiciPool: typeof Pool = createRequire(import.meta.url)('undici/lib/dispatcher/pool.js');
  return new UndiciPool(origin, options);
}

function connectThrough(
  proxy: URL,
  url: URL,
  lookup: LookupFunction | undefined,
  closed: AbortSignal,
): buildConnector.connector {
  const build: typeof buildConnector = createRequire(import.meta.url)('undici/lib/core/connect.js');
  const secure = build({ ...CONNECT_OPTIONS, signal: closed });
  return (options, done) => {
    openTunnel(proxy, url, lookup, AbortSignal.any([closed, AbortSignal.timeout(CONNECT_OPTIONS.timeout)])).then(
      (socket) => {
        socket.setNoDelay().setKeepAlive(true, CONNECT_OPTIONS.keepAliveInitialDelay);
        return url.protocol === 'https:' ? secure({ ...options, httpSocket: socket }, done) : done(null, socket);
      },
      (error: Error) => done(error, null),
    );
  };
}

function sendOnce(
  pool: Pool,
  request: Dispatcher.DispatchOptions,
  signal: RequestInit['signal'],
  mayWrite?: () => boolean,
) {
  return new Promise<Omit<HttpResponse, 'pace'>>((resolve, reject) => {
    /** Set just before the first byte is written. While it is not set, the server cannot have the request. */
    let started: Dispatcher.DispatchController | undefined;
    let body: Readable | undefined;
    let isComplete = false;
    /** By the response's Content-Length. NaN if it has none. */
    let bytesLeft = Number.NaN;

    // undici cannot abort a request that still waits for its connection. `onRequestStart` drops that one later.
    const abort = () => (started ? started.abort(abortError()) : reject(abortError()));
    // An MCP transport uses one signal for any number of concurrent requests.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', abort, { once: true });

    const complete = () => {
      if (!isComplete) body?.push(null);
      isComplete = true;
      signal?.removeEventListener('abort', abort);
    };
    pool.dispatch(request, {
      onRequestStart(controller) {
        if (signal?.aborted) controller.abort(abortError());
        // A second start would be undici sending the request again, on a new connection.
        else if (started) controller.abort(connectionReset());
        else if (mayWrite?.() === false) controller.abort(new FailureError(LEASE_RAN_OUT));
        else started = controller;
      },
      onResponseStart(controller, status, headers) {
        if (status < 200) return;
        bytesLeft = Number(headers['content-length']);
        body = new Readable({
          highWaterMark: MOST_BUFFERED_BYTES,
          read: () => controller.resume(),
          destroy(error, done) {
            // This closes the connection, unless the whole response has arrived.
            if (!isComplete) controller.abort(error ?? abortError());
            done(error);
          },
        });
        // A reader gets the error by iterating. Without a listener, an error before that would end the process.
        body.on('error', () => undefined);
        resolve({ status, headers: withSingleValues(headers), body });
        // These have no body, whatever their Content-Length says.
        if (status === 204 || status === 304) complete();
      },
      onResponseData(controller, chunk) {
        bytesLeft -= chunk.length;
        // Never pause at the last byte. If the server then closed the connection, undici would call the response broken.
        if (chunk.length > 0 && body?.push(chunk) === false && bytesLeft !== 0) controller.pause();
      },
      onResponseEnd: complete,
      onResponseError(_, error) {
        signal?.removeEventListener('abort', abort);
        if (isComplete) return;
        if (!started) return reject(error instanceof FailureError ? error : neverSent(error));
        const reported = explained(error);
        if (body) body.destroy(reported);
        else reject(reported);
      },
    });
  });
}

/** undici's codes for a connection that the server closed before the end of its response. */
const CLOSED_EARLY = new Set<unknown>(['UND_ERR_SOCKET', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH']);

function explained(error: Error): Error {
  // undici gives the connection up at a 100 that it did not ask for, with these words.
  if (error.message === 'bad response')
    return new Error('it sent "100 Continue" unasked, which Belay cannot read past');
  return CLOSED_EARLY.has(errorCode(error)) ? connectionReset() : error;
}

/** Messages quote an error's code, and users know this one. */
function connectionReset(): Error {
  return Object.assign(new Error('the server closed the connection'), { code: 'ECONNRESET' });
}

function neverSent(error: Error): NeverSent {
  const code = errorCode(error);
  if (code === 'UND_ERR_CONNECT_TIMEOUT') return new NeverSent('no connection in time');
  const advice = certificateAdvice(error);
  if (advice) return new NeverSent(`${code}: ${advice}`);
  return new NeverSent(code === undefined || code.startsWith('UND_ERR') ? error.message : code, { cause: error });
}

function abortError(): Error {
  return new DOMException('The request was aborted', 'AbortError');
}

function withSingleValues(headers: Record<string, string | string[] | undefined>): HttpResponse['headers'] {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name,
      Array.isArray(value) ? (SINGLE_HEADERS.has(name) ? value[0] : value.join(', ')) : value,
    ]),
  );
}
