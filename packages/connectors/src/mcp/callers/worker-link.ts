import { randomUUID } from 'node:crypto';
import type { Mailboxes } from '@belay/runtime';

/** While a request is open, its sender asks this often whether the receiver still has it. */
const CHECK_MS = 1000;
const MOST_MISSED_CHECKS = 2;
/** A receiver that has not been asked for this long takes the sender for dead. */
const ABANDONED_MS = 15_000;

type Message<Request> = { readonly id: string; readonly from: string } & (
  | { readonly type: 'request'; readonly body: Request }
  /** Without a body, the receiver does not have the request. */
  | { readonly type: 'reply'; readonly body?: unknown }
  | { readonly type: 'check'; readonly isAborted: boolean }
  | { readonly type: 'hello' }
);

/** Requests from one worker to another, over the bus. They may take any time, and none is sent twice. */
export class WorkerLink<Request> {
  readonly worker = randomUUID();
  readonly #mailboxes: Mailboxes;
  readonly #answer: (request: Request, from: string, signal: AbortSignal) => Promise<unknown>;
  readonly #awaited = new Map<string, (body: unknown) => void>();
  readonly #served = new Map<string, { readonly abort: AbortController; readonly abandoned: NodeJS.Timeout }>();
  #opening: Promise<() => void> | undefined;

  constructor(mailboxes: Mailboxes, answer: (request: Request, from: string, signal: AbortSignal) => Promise<unknown>) {
    this.#mailboxes = mailboxes;
    this.#answer = answer;
  }

  get isServing(): boolean {
    return this.#served.size > 0;
  }

  async open(): Promise<void> {
    this.#opening ??= this.#mailboxes.openMailbox(`worker/${this.worker}`, (text) => this.#receive(text));
    await this.#opening;
  }

  async close(): Promise<void> {
    for (const settle of this.#awaited.values()) settle(undefined);
    (await this.#opening)?.();
  }

  reaches(worker: string): Promise<boolean> {
    return this.#send(worker, { type: 'hello', id: '', from: this.worker });
  }

  /** Gives undefined if contact is lost, in which case the request may or may not have been carried out. */
  async request<Reply>(worker: string, body: Request, signal?: AbortSignal): Promise<Reply | undefined> {
    const head = { id: randomUUID(), from: this.worker };
    const { promise, resolve } = Promise.withResolvers<unknown>();
    this.#awaited.set(head.id, resolve);
    let missed = 0;
    const check = async () => {
      const isHeard = await this.#send(worker, { ...head, type: 'check', isAborted: signal?.aborted === true });
      missed = isHeard ? 0 : missed + 1;
      if (missed >= MOST_MISSED_CHECKS) resolve(undefined);
    };
    const checkNow = () => void check();
    void this.#send(worker, { ...head, type: 'request', body });
    const checking = setInterval(checkNow, CHECK_MS);
    signal?.addEventListener('abort', checkNow);
    try {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- another worker's answer to this very request
      return (await promise) as Reply | undefined;
    } finally {
      clearInterval(checking);
      signal?.removeEventListener('abort', checkNow);
      this.#awaited.delete(head.id);
    }
  }

  #receive(text: string): void {
    const message: Message<Request> = JSON.parse(text);
    const { id, from } = message;
    if (message.type === 'request') void this.#serve(id, from, message.body);
    else if (message.type === 'reply') this.#awaited.get(id)?.(message.body);
    else if (message.type === 'check') {
      const served = this.#served.get(id);
      served?.abandoned.refresh();
      if (!served) void this.#send(from, { type: 'reply', id, from: this.worker });
      else if (message.isAborted) served.abort.abort();
    }
  }

  async #serve(id: string, from: string, request: Request): Promise<void> {
    const abort = new AbortController();
    const abandoned = setTimeout(() => abort.abort(), ABANDONED_MS).unref();
    this.#served.set(id, { abort, abandoned });
    const body = await this.#answer(request, from, abort.signal).catch(() => undefined);
    const reply = { type: 'reply', id, from: this.worker, body } as const;
    // A reply that arrives twice does no harm.
    if (!(await this.#send(from, reply))) await this.#send(from, reply);
    clearTimeout(abandoned);
    this.#served.delete(id);
  }

  async #send(worker: string, message: Message<Request>): Promise<boolean> {
    try {
      return await this.#mailboxes.deliver(`worker/${worker}`, JSON.stringify(message));
    } catch {
      return false;
    }
  }
}
