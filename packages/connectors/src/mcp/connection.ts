import { SERVER_LISTS, within } from '@belay/runtime';
import { type JsonObject, messageOf } from '@belay/workflow-model';
import type { Client } from '@modelcontextprotocol/client';
import { STOPPED } from '../failure.ts';
import type { Link } from './link.ts';
import type { Reply } from './reply.ts';
import { type RequestOptions, Requests } from './requests.ts';
import { announceChange, announceNotice, type ServerContext } from './server-context.ts';
import { Subscriptions } from './subscriptions.ts';

const CANCEL_MS = 1000;
const LISTEN_MS = 5000;
const PROBE_MS = 5000;
const CHANGED_LISTS = new Map(SERVER_LISTS.map((list) => [`notifications/${list}/list_changed`, list]));

/**
 * The errors by which a server says that a tool's header parameters, or the protocol revision, are not what Belay last
 * learned.
 */
const STALE_CONNECTION_ERRORS = new Set<unknown>([-32_020, -32_022]);

/** One open connection. The SDK's client has done the handshake, and goes on answering the server's own requests. */
export class Connection {
  /** Resolves when the connection has closed, for whatever reason. */
  readonly closed: Promise<void>;
  /** Goes up whenever the server's tools may have changed. */
  toolsVersion = 0;
  readonly subscriptions: Subscriptions;
  readonly #client: Client;
  readonly #link: Link;
  readonly #context: ServerContext;
  readonly #requests: Requests;
  readonly #closing = new AbortController();
  #calls = 0;
  #isSuspect = false;
  #probing: Promise<boolean> | undefined;
  #isRetired = false;
  #whyRetired: string | undefined;
  #needsListening: boolean;

  constructor(client: Client, link: Link, envelope: JsonObject | undefined, context: ServerContext) {
    const { name, logger } = context;
    this.#client = client;
    this.#link = link;
    this.#context = context;
    this.subscriptions = new Subscriptions(this, client);
    this.#needsListening = envelope !== undefined && SERVER_LISTS.some((list) => this.#announces(list));
    this.#requests = new Requests({
      name,
      link,
      envelope,
      onReconnectNeeded: (why) => this.retire(why),
      onIdle: () => this.#releaseIfDone(),
    });

    const toClient = link.transport.onmessage;
    link.transport.onmessage = (message) => {
      try {
        // The change is noted here, before the SDK handles it. Otherwise a result that arrives right after it could
        // start the next call with the old tool list.
        const changed = 'method' in message && CHANGED_LISTS.get(message.method);
        if (changed === 'tools') this.toolsVersion++;
        if ('method' in message) announceNotice(context, message.method, message.params);
        if (changed) announceChange(context, changed);
        else if (!this.#requests.take(message)) toClient?.(message);
      } catch (error) {
        logger.warn({ server: name }, `A message from the server could not be handled: ${messageOf(error)}`);
      }
    };
    this.closed = new Promise((resolve) => {
      client.onclose = () => {
        const why = link.whyClosed();
        if (why !== undefined && !this.#isRetired) logger.warn({ server: name }, why);
        this.#isRetired = true;
        this.#closing.abort();
        this.#requests.failAll({
          kind: 'interrupted',
          message: why ?? `The connection to the server "${name}" closed.`,
        });
        queueMicrotask(() => resolve(link.close()));
      };
    });
  }

  /** Fires when the connection has closed. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  get isUsable(): boolean {
    return !this.#isRetired && this.#link.whyClosed() === undefined;
  }

  /** A request got no answer, and the server has not answered a probe since. No call may be sent to it. */
  get isSuspect(): boolean {
    return this.#isSuspect;
  }

  /** Whether a tool call may have reached the server, and so left state there. */
  get wasCalled(): boolean {
    return this.#calls > 0;
  }

  get whyUnusable(): string {
    const closed = `The connection to the server "${this.#context.name}" closed.`;
    return this.#whyRetired ?? this.#link.whyClosed() ?? closed;
  }

  /** Whether it speaks 2026-07-28 or later. */
  get isStateless(): boolean {
    return this.#client.getProtocolEra() === 'modern';
  }

  /** Nothing at such a server belongs to one connection, so any worker can go on with its tasks. */
  get isStatelessHttp(): boolean {
    return this.#link.transport.hasPerRequestStream === true && this.isStateless;
  }

  offers(list: 'resources' | 'prompts'): boolean {
    return this.#client.getServerCapabilities()?.[list] !== undefined;
  }

  get instructions(): string | undefined {
    return this.#client.getInstructions();
  }

  get takesSubscriptions(): boolean {
    return this.#client.getServerCapabilities()?.resources?.subscribe === true;
  }

  followProgress(onProgress: NonNullable<RequestOptions['onProgress']>): ReturnType<Requests['followProgress']> {
    return this.#requests.followProgress(onProgress);
  }

  async request(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    if (options.signal?.aborted) return STOPPED;
    if (!this.isUsable) {
      const closed = `The connection to the server "${this.#context.name}" closed before the call was sent.`;
      return { kind: 'not_sent', message: this.#link.whyClosed() ?? closed };
    }
    const isCall = method === 'tools/call';
    if (isCall) this.#calls++;
    const reply = await this.#requests.send(method, params, options);
    if (isCall && reply.kind === 'not_sent') this.#calls--;
    if (reply.kind === 'rpc_error' && STALE_CONNECTION_ERRORS.has(reply.code) && this.isStatelessHttp)
      this.retire(reply.message);
    if (reply.kind === 'timed_out' || (reply.kind === 'interrupted' && options.signal?.aborted)) void this.probe();
    return reply;
  }

  /**
   * Finds out whether the server still answers. Any answer will do, even an error. One that does not is retired, so
   * that later calls get a new connection, unless it keeps a run's state.
   */
  probe(): Promise<boolean> {
    if (!this.isUsable) return Promise.resolve(false);
    this.#isSuspect = true;
    // Revision 2026-07-28 has no ping.
    this.#probing ??= this.#requests
      .send(this.isStateless ? 'server/discover' : 'ping', {}, { timeoutMs: PROBE_MS })
      .then(({ kind }) => {
        this.#probing = undefined;
        this.#isSuspect = kind === 'timed_out';
        if (!this.#isSuspect) return true;
        const { name, logger, keepsRunState } = this.#context;
        const why = `The server "${name}" is stuck: it did not answer a probe within ${PROBE_MS / 1000} s.`;
        logger.warn(
          { server: name },
          `${why} ${keepsRunState ? 'Nothing is sent to it until it does.' : 'It is replaced.'}`,
        );
        if (!keepsRunState) this.retire(why);
        return false;
      });
    return this.#probing;
  }

  /** From 2026-07-28, changes are announced only to a client that listens, and may be missed while it does not. */
  async followChanges(): Promise<void> {
    if (!this.#needsListening) return;
    this.#needsListening = false;
    const wanted = Object.fromEntries(
      SERVER_LISTS.filter((list) => this.#announces(list)).map((list) => [`${list}ListChanged`, true]),
    );
    const listening = await this.#client.listen(wanted, { timeout: LISTEN_MS }).catch(() => {});
    void listening?.closed.then(() => {
      this.#needsListening = true;
      this.toolsVersion++;
    });
  }

  /**
   * Takes no more calls, and closes once the calls in flight have ended. Those are not cut short, because each may have
   * a stream of its own that still works.
   */
  retire(why?: string): void {
    if (this.isUsable) this.#whyRetired = why;
    this.#isRetired = true;
    this.#releaseIfDone();
  }

  async close(): Promise<void> {
    const message = `Belay closed its connection to the server "${this.#context.name}".`;
    this.#requests.cancelAll({ kind: 'interrupted', message });
    this.retire();
    await within(CANCEL_MS, this.closed).catch(() => undefined);
    await this.#link.close();
  }

  #announces(list: (typeof SERVER_LISTS)[number]): boolean {
    return this.#client.getServerCapabilities()?.[list]?.listChanged === true;
  }

  #releaseIfDone(): void {
    if (this.#isRetired && this.#requests.isIdle) queueMicrotask(() => void this.#link.close());
  }
}
