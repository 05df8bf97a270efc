import type { CallProgress } from '@belay/runtime';
import { isJsonObject, type Json, type JsonObject, messageOf } from '@belay/workflow-model';
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import type { Failure } from '../failure.ts';
import type { Link } from './link.ts';

export type Reply =
  | { readonly kind: 'answer'; readonly result: JsonObject }
  | { readonly kind: 'rpc_error'; readonly code: Json | undefined; readonly message: string }
  | Failure;

export interface RequestOptions {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  readonly meta?: JsonObject;
  readonly headers?: Record<string, string>;
  readonly onProgress?: (progress: CallProgress) => void;
}

interface Peer {
  readonly name: string;
  readonly link: Link;
  /** What each message carries in `_meta`, from 2026-07-28 on. */
  readonly envelope: JsonObject | undefined;
  onReconnectNeeded(): void;
  onIdle(): void;
}

interface Pending {
  readonly onProgress: RequestOptions['onProgress'];
  settle(reply: Reply): void;
  cancel(failure: Failure): void;
}

/** Clear of the ids that the SDK counts from zero on the same transport, and small enough for a 32-bit peer. */
const FIRST_ID = 1_000_000;
const LAST_ID = 2 ** 31 - 1;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * The requests in flight on one connection. They go straight to the transport, exactly once. The SDK's `callTool`
 * sends some calls again, discards results that miss a schema, and does not notice that a call's stream has broken.
 */
export class Requests {
  readonly #peer: Peer;
  readonly #pending = new Map<unknown, Pending>();
  #nextId = FIRST_ID;
  #cancelsUnderWay = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
  }

  get isIdle(): boolean {
    return this.#pending.size === 0 && this.#cancelsUnderWay === 0;
  }

  send(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    const { name, link, envelope } = this.#peer;
    const { timeoutMs, signal, onProgress, headers } = options;
    const id = this.#nextId;
    this.#nextId = id === LAST_ID ? FIRST_ID : id + 1;
    const stream = link.transport.hasPerRequestStream ? new AbortController() : undefined;

    return new Promise((resolve) => {
      const settle = (reply: Reply) => {
        if (!this.#pending.delete(id)) return;
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        resolve(reply);
        if (this.isIdle) this.#peer.onIdle();
      };
      const cancel = (failure: Failure) => {
        // From 2026-07-28, closing a request's own stream is how it is cancelled.
        if (!(stream && envelope)) this.#notifyCancelled(id, failure.message);
        stream?.abort();
        settle(failure);
      };
      const onAbort = () => cancel({ kind: 'interrupted', message: `The call to the server "${name}" was stopped.` });
      const onTimeout = () =>
        cancel({ kind: 'timed_out', message: `The server "${name}" did not answer within ${timeoutMs / 1000} s.` });
      const onRequestStreamEnd = () =>
        settle({ kind: 'interrupted', message: `The stream from the server "${name}" ended before its answer.` });

      const timer = setTimeout(onTimeout, Math.min(timeoutMs, LONGEST_TIMER_MS));
      signal?.addEventListener('abort', onAbort);
      this.#pending.set(id, { onProgress, settle, cancel });
      const _meta = { ...envelope, ...options.meta, ...(onProgress && { progressToken: id }) };
      link.transport
        .send(
          { jsonrpc: '2.0', id, method, params: { ...params, _meta } },
          stream && { requestSignal: stream.signal, onRequestStreamEnd, headers },
        )
        .catch((error: unknown) => settle(this.#explain(error)));
    });
  }

  /** Whether the message was for one of these requests, even one that has ended. */
  take(message: JSONRPCMessage): boolean {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- parsed from JSON text, and checked no further
    const { id, method, params, result, error } = message as JsonObject;
    if (method === 'notifications/progress' && isJsonObject(params)) {
      const progress = progressIn(params);
      if (progress) this.#pending.get(Number(params.progressToken))?.onProgress?.(progress);
      return true;
    }
    if (method !== undefined || !(Number(id) >= FIRST_ID)) return false;
    this.#pending.get(Number(id))?.settle(this.#replyOf(result, error));
    return true;
  }

  /** For a connection that is gone. */
  failAll(failure: Failure): void {
    for (const pending of this.#pending.values()) pending.settle(failure);
  }

  cancelAll(failure: Failure): void {
    for (const pending of this.#pending.values()) pending.cancel(failure);
  }

  #replyOf(result: Json | undefined, error: Json | undefined): Reply {
    if (isJsonObject(error)) {
      const message = typeof error.message === 'string' && error.message ? error.message : JSON.stringify(error);
      return { kind: 'rpc_error', code: error.code, message };
    }
    if (isJsonObject(result)) return { kind: 'answer', result };
    return { kind: 'interrupted', message: `The server "${this.#peer.name}" answered with no result and no error.` };
  }

  /** Without an explanation there is doubt, and doubt is `interrupted`. */
  #explain(error: unknown): Failure {
    const explanation = this.#peer.link.explain(error);
    if (explanation?.reconnect) this.#peer.onReconnectNeeded();
    const message = `The request to the server "${this.#peer.name}" failed: ${messageOf(error).slice(0, 300)}`;
    return explanation?.failure ?? { kind: 'interrupted', message };
  }

  #notifyCancelled(requestId: number, reason: string): void {
    const { link, envelope } = this.#peer;
    const params = { requestId, reason, ...(envelope && { _meta: envelope }) };
    const done = () => {
      this.#cancelsUnderWay--;
      if (this.isIdle) this.#peer.onIdle();
    };
    this.#cancelsUnderWay++;
    link.transport.send({ jsonrpc: '2.0', method: 'notifications/cancelled', params }).then(done, done);
  }
}

function progressIn({ progress, total, message }: JsonObject): CallProgress | undefined {
  if (typeof progress !== 'number') return undefined;
  return { progress, ...(typeof total === 'number' && { total }), ...(typeof message === 'string' && { message }) };
}
