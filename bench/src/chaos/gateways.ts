import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_KEY } from '@belay/testkit';
import { Agent } from 'undici';
import type { Cluster } from './cluster.ts';

/** Longer than any `?wait` that is used, so that only a gateway in trouble is given up on. */
const PATIENCE_MS = 7000;

/** A careful client: it sends a request to one gateway after another, under one idempotency key, until it is answered. */
export class Gateways {
  /** Replies that no fault excuses: any 5xx but 503. */
  readonly errors: string[] = [];
  readonly #agent = new Agent({ headersTimeout: PATIENCE_MS, bodyTimeout: PATIENCE_MS });
  readonly #cluster: Cluster;
  readonly #givenUp: AbortSignal;
  #turn = 0;

  constructor(cluster: Cluster, givenUp: AbortSignal) {
    this.#cluster = cluster;
    this.#givenUp = givenUp;
  }

  async get<Reply>(path: string): Promise<Reply> {
    return parse<Reply>(path, await this.#insist('GET', path, {}));
  }

  /** Null for a 409: someone or something else was first. */
  async post<Reply>(path: string, key: string, body: object): Promise<Reply | null> {
    const headers = { 'idempotency-key': key, 'content-type': 'application/json' };
    const reply = await this.#insist('POST', path, headers, JSON.stringify(body));
    return reply.status === 409 ? null : parse<Reply>(path, reply);
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }

  async #insist(method: 'GET' | 'POST', path: string, more: object, body?: string): Promise<RawReply> {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, ...more };
    for (let delayMs = 100; ; delayMs = Math.min(delayMs * 2, 1000)) {
      this.#givenUp.throwIfAborted();
      const origins = this.#cluster.gateways();
      const origin = origins[this.#turn++ % origins.length];
      const reply =
        origin !== undefined &&
        (await this.#agent
          .request({ origin, method, path, headers, body })
          .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
          .catch(() => null));
      if (reply && reply.status < 500) return reply;
      if (reply && reply.status !== 503) this.errors.push(`${method} ${path} gave ${reply.status}: ${reply.text}`);
      await sleep(delayMs);
    }
  }
}

interface RawReply {
  readonly status: number;
  readonly text: string;
}

// oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- the caller knows its route's reply.
function parse<Reply>(path: string, { status, text }: RawReply): Reply {
  if (status >= 300) throw new Error(`${path} gave ${status}: ${text}`);
  const reply: Reply = JSON.parse(text);
  return reply;
}
