import { AsyncLocalStorage } from 'node:async_hooks';
import { type CallProgress, type CallRequest, InFlight } from '@belay/runtime';
import { isJsonObject, type JsonObject, messageOf } from '@belay/workflow-model';
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { Countdown } from '../countdown.ts';
import type { Failure } from '../failure.ts';
import { LEASE_RAN_OUT, unsentIfAwaitingToken, withWriteCheck } from '../write-check.ts';
import type { Link } from './link.ts';
import { ELICIT } from './questions/elicitation.ts';
import { LiveQuestions } from './questions/live-questions.ts';
import { type Reply, replyIn } from './reply.ts';
import { FIRST_ID } from './wire/inbound.ts';

export interface RequestOptions {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  readonly mayWrite?: CallRequest['mayWrite'];
  readonly meta?: JsonObject;
  readonly headers?: Record<string, string>;
  readonly onProgress?: (progress: CallProgress) => void;
  /** For a call during which the server may ask a question. */
  readonly asker?: { readonly ask: CallRequest['ask']; readonly mayAsk: boolean };
}

interface Peer {
  readonly name: string;
  readonly link: Link;
  /** What each message carries in `_meta`, from 2026-07-28 on. */
  readonly envelope: JsonObject | undefined;
  onReconnectNeeded(why: string): void;
  onIdle(): void;
}

interface Pending {
  readonly onProgress: RequestOptions['onProgress'];
  settle(reply: Reply): void;
  cancel(failure: Failure): void;
}

const LAST_ID = 2 ** 31 - 1;

/**
 * The SDK does not say on which stream a message came. It does read a request's stream, and any resumption of it,
 * in the asynchronous context from which the request was sent.
 */
const streamOwner = new AsyncLocalStorage<{ readonly requests: Requests; readonly id: number }>();

/**
 * The requests in flight on one connection. They go straight to the transport, exactly once. The SDK's `callTool`
 * sends some calls again, discards results that miss a schema, and does not notice that a call's stream has broken.
 */
export class Requests {
  readonly #peer: Peer;
  readonly #pending = new InFlight<number, Pending>();
  readonly #questions: LiveQuestions;
  readonly #progressListeners = new Map<number, (progress: CallProgress) => void>();
  #nextId = FIRST_ID;
  #underWay = 0;

  constructor(peer: Peer) {
    this.#peer = peer;
    this.#questions = new LiveQuestions({
      name: peer.name,
      respond: (id, response) => this.#tell({ jsonrpc: '2.0', id, ...response }),
      onReconnectNeeded: () =>
        peer.onReconnectNeeded("A call was abandoned, and the server's questions could no longer be told apart."),
    });
  }

  get isIdle(): boolean {
    return this.#pending.size === 0 && this.#underWay === 0;
  }

  send(method: string, params: JsonObject, options: RequestOptions): Promise<Reply> {
    const { name, link, envelope } = this.#peer;
    const { timeoutMs, signal, onProgress, headers, asker, mayWrite } = options;
    // A process's input is written in this same tick. A request over HTTP is checked again once it has its connection.
    if (mayWrite?.() === false) return Promise.resolve(LEASE_RAN_OUT);
    const id = this.#takeId();
    const stream = link.transport.hasPerRequestStream ? new AbortController() : undefined;

    // A call that has been given up while it waited for its connection or its token must not be written either.
    const check = mayWrite && { mayWrite: () => this.#pending.get(id) !== undefined && mayWrite() };

    return new Promise((resolve) => {
      const settle = (ending: Reply) => {
        if (!this.#pending.delete(id)) return;
        const reply = unsentIfAwaitingToken(check, ending);
        countdown.pause();
        this.#questions.ended(id, reply.kind === 'interrupted' || reply.kind === 'timed_out');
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

      const countdown = new Countdown(timeoutMs, onTimeout, link.isHeldBack);
      if (asker) this.#questions.began(id, { ...asker, countdown, cancel });
      signal?.addEventListener('abort', onAbort);
      this.#pending.set(id, { onProgress, settle, cancel });
      const _meta = { ...envelope, ...options.meta, ...(onProgress && { progressToken: id }) };
      const message = { jsonrpc: '2.0', id, method, params: { ...params, _meta } } as const;
      const post = () =>
        withWriteCheck(check, () =>
          link.transport.send(message, stream && { requestSignal: stream.signal, onRequestStreamEnd, headers }),
        );
      const posted = stream && asker ? streamOwner.run({ requests: this, id }, post) : post();
      posted.catch((error: unknown) => settle(this.#explain(error)));
    });
  }

  /** A progress token that outlives its request, as that of a task does. */
  followProgress(onProgress: (progress: CallProgress) => void): Disposable & { readonly token: number } {
    const token = this.#takeId();
    this.#progressListeners.set(token, onProgress);
    return { token, [Symbol.dispose]: () => void this.#progressListeners.delete(token) };
  }

  /** Handles a message, and returns whether it belonged to one of these requests, even one that has ended. */
  take(message: JSONRPCMessage): boolean {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- parsed from JSON text, and checked no further
    const fields = message as JsonObject;
    const { id, method, params } = fields;
    if (method === 'notifications/progress' && isJsonObject(params)) {
      const progress = progressIn(params);
      const token = Number(params.progressToken);
      if (progress) (this.#pending.get(token)?.onProgress ?? this.#progressListeners.get(token))?.(progress);
    } else if (method === ELICIT && (typeof id === 'string' || typeof id === 'number')) {
      const owner = streamOwner.getStore();
      this.#questions.asked(id, params, owner?.requests === this ? owner.id : undefined);
    } else if (method === 'notifications/cancelled' && isJsonObject(params)) {
      const { requestId } = params;
      if (typeof requestId === 'string' || typeof requestId === 'number') this.#questions.withdrawn(requestId);
    } else if (method === undefined && Number(id) >= FIRST_ID) {
      this.#questions.answered(Number(id));
      this.#pending.get(Number(id))?.settle(replyIn(fields));
    } else return false;
    return true;
  }

  /** Fails every request in flight. It is called when the connection has closed. */
  failAll(failure: Failure): void {
    for (const pending of this.#pending.values()) pending.settle(failure);
  }

  cancelAll(failure: Failure): void {
    for (const pending of this.#pending.values()) pending.cancel(failure);
  }

  #takeId(): number {
    const id = this.#nextId;
    this.#nextId = id === LAST_ID ? FIRST_ID : id + 1;
    return id;
  }

  /** An error that the transport cannot explain proves nothing, so the outcome is unknown (`interrupted`). */
  #explain(error: unknown): Reply {
    const explanation = this.#peer.link.explain(error);
    if (explanation?.reconnect) this.#peer.onReconnectNeeded(explanation.failure.message);
    if (explanation?.rpcError) return { kind: 'rpc_error', ...explanation.rpcError };
    const message = `The request to the server "${this.#peer.name}" failed: ${messageOf(error).slice(0, 300)}`;
    return explanation?.failure ?? { kind: 'interrupted', message };
  }

  #notifyCancelled(requestId: number, reason: string): void {
    const { envelope } = this.#peer;
    const params = { requestId, reason, ...(envelope && { _meta: envelope }) };
    void this.#tell({ jsonrpc: '2.0', method: 'notifications/cancelled', params });
  }

  /**
   * Sends a notification or a response, and keeps the connection open until it is sent. Resolves with whether it was.
   */
  async #tell(message: JSONRPCMessage): Promise<boolean> {
    this.#underWay++;
    try {
      await this.#peer.link.transport.send(message);
      return true;
    } catch {
      return false;
    } finally {
      this.#underWay--;
      if (this.isIdle) this.#peer.onIdle();
    }
  }
}

function progressIn({ progress, total, message }: JsonObject): CallProgress | undefined {
  if (typeof progress !== 'number') return undefined;
  return { progress, ...(typeof total === 'number' && { total }), ...(typeof message === 'string' && { message }) };
}
