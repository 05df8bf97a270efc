import { SUBSCRIPTION_LEASE_MS } from '@belay/runtime';
import { type JsonObject, messageOf } from '@belay/workflow-model';
import type { Client } from '@modelcontextprotocol/client';
import type { Reply } from './reply.ts';

const REQUEST_MS = 30_000;
const SUBSCRIBED: Reply = { kind: 'answer', result: {} };

interface Connection {
  readonly isStateless: boolean;
  request(method: string, params: JsonObject, options: { timeoutMs: number }): Promise<Reply>;
}

interface Lease {
  readonly reply: Promise<Reply>;
  readonly expiry: NodeJS.Timeout;
}

/**
 * The resources that one connection is subscribed to. Many clients on many gateways may share a subscription, and a
 * gateway may die, so none of them ends it. It ends when nobody has renewed it for a while.
 */
export class Subscriptions {
  readonly #leases = new Map<string, Lease>();
  readonly #connection: Connection;
  readonly #client: Client;

  constructor(connection: Connection, client: Client) {
    this.#connection = connection;
    this.#client = client;
  }

  /** Only the first request for a URI reaches the server. */
  renew(uri: string): Promise<Reply> {
    const known = this.#leases.get(uri);
    known?.expiry.refresh();
    if (known) return known.reply;
    const lapsed = new AbortController();
    const end = () => {
      clearTimeout(lease.expiry);
      if (this.#leases.get(uri) === lease) this.#leases.delete(uri);
      lapsed.abort();
    };
    const lease: Lease = {
      reply: this.#connection.isStateless ? this.#listen(uri, lapsed.signal, end) : this.#subscribe(uri, lapsed.signal),
      expiry: setTimeout(end, SUBSCRIPTION_LEASE_MS).unref(),
    };
    this.#leases.set(uri, lease);
    void lease.reply.then(({ kind }) => kind === 'answer' || end());
    return lease.reply;
  }

  async #subscribe(uri: string, lapsed: AbortSignal): Promise<Reply> {
    const send = (method: string) => this.#connection.request(method, { uri }, { timeoutMs: REQUEST_MS });
    const reply = await send('resources/subscribe');
    if (reply.kind === 'answer') lapsed.addEventListener('abort', () => void send('resources/unsubscribe'));
    return reply;
  }

  /** From 2026-07-28, a subscription is a stream that stays open. */
  async #listen(uri: string, lapsed: AbortSignal, onClosed: () => void): Promise<Reply> {
    try {
      const listening = await this.#client.listen({ resourceSubscriptions: [uri] }, { timeout: REQUEST_MS });
      lapsed.addEventListener('abort', () => void listening.close().catch(() => undefined));
      void listening.closed.then(onClosed);
      return SUBSCRIBED;
    } catch (error) {
      return { kind: 'not_sent', message: `It did not take the subscription: ${messageOf(error)}` };
    }
  }
}
