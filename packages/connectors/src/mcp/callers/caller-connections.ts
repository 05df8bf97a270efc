// A connection for each caller, to the servers that keep state. A record in the database names the one worker that holds
// it, and the other workers pass their requests to that one. If it cannot be reached, or no longer has the connection,
// a new one is opened, and the caller's next call fails to say so.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOutcome, Question } from '@belay/engine';
import type {
  CallProgress,
  CallRequest,
  ConnectionKey,
  ConnectionRecord,
  ConnectionStore,
  ContentReply,
  ContentRequest,
  Mailboxes,
  PreparedCall,
  SecretMask,
  Unprepared,
} from '@belay/runtime';
import { fillEnvSlots, type Json, messageOf } from '@belay/workflow-model';
import { STOPPED } from '../../failure.ts';
import type { OfferedTools } from '../../tools/tool-server.ts';
import { withLeaseQuery } from '../../write-check.ts';
import type { McpServer } from '../mcp-server.ts';
import { type HeldConnection, HeldConnections } from './held-connections.ts';
import { masked } from './masked.ts';
import { WorkerLink } from './worker-link.ts';

/** A try is repeated only if another request has just changed the record. */
const MOST_TRIES = 10;
/** How long the word of the run's worker that it holds the lease is relied on. */
const PERMIT_MS = 1000;
const DRAIN_POLL_MS = 50;

export interface CallerOptions {
  readonly store: ConnectionStore;
  readonly mailboxes: Mailboxes;
  /** Fills `${env:}` in the calls that other workers pass to this one. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Masks what goes back to them: the configured secrets, and those that the call's plan reads. */
  readonly secretsOf: (namespace: string, planHash: string | undefined) => Promise<SecretMask>;
  /** After how long a connection that is not used is closed. */
  readonly idleMs?: number;
}

type CallData = Omit<CallRequest, 'signal' | 'mayWrite' | 'onProgress' | 'onText' | 'ask'>;

/** What is done over a caller's connection, by the worker that holds it. */
type Job = { readonly key: ConnectionKey; readonly planHash?: string | undefined } & (
  | { readonly type: 'offer' }
  | { readonly type: 'content'; readonly request: ContentRequest }
  | { readonly type: 'prepare'; readonly tool: string; readonly rereads?: true }
  | { readonly type: 'call'; readonly tool: string; readonly call: string; readonly data: CallData }
);

/** What the holder asks of the worker that drives the run, during a call. */
type Callback = { readonly call: string } & (
  | { readonly type: 'may_write' }
  | { readonly type: 'progress'; readonly progress: CallProgress }
  | { readonly type: 'ask'; readonly question: Question }
);

type Described = Pick<PreparedCall, 'kind' | 'policy' | 'schemas'>;
type Done = OfferedTools | Described | CallOutcome | { readonly kind: 'content'; readonly reply: ContentReply };

export class CallerConnections {
  readonly #store: ConnectionStore;
  readonly #most: number;
  readonly #env: CallerOptions['env'];
  readonly #secretsOf: CallerOptions['secretsOf'];
  readonly #held: HeldConnections;
  readonly #link: WorkerLink<Job | Callback>;
  /** The calls in flight of this worker's own runs. */
  readonly #calls = new Map<string, CallRequest>();
  /** The connections that are being opened, so that a caller's concurrent first calls open one. */
  readonly #opening = new Map<string, Promise<Unprepared | undefined>>();
  #isDraining = false;
  #isClosed = false;

  constructor(
    { store, mailboxes, env, secretsOf, idleMs }: CallerOptions,
    most: number,
    open: (key: ConnectionKey) => McpServer,
  ) {
    this.#store = store;
    this.#most = most;
    this.#env = env;
    this.#secretsOf = secretsOf;
    this.#held = new HeldConnections(most, open, idleMs);
    this.#link = new WorkerLink(mailboxes, (request, from, signal) => this.#answer(request, from, signal));
  }

  async prepare(
    key: ConnectionKey,
    tool: string,
    planHash: string | undefined,
    signal: AbortSignal,
  ): Promise<PreparedCall | Unprepared> {
    const described = await this.#do<Described>({ type: 'prepare', key, tool }, signal);
    if (described.kind !== 'prepared') return described;
    return {
      ...described,
      isStillAnnotatedSafe: async () => {
        const again = await this.#do<Described>({ type: 'prepare', key, tool, rereads: true }, signal);
        return again.kind === 'prepared' ? again.policy.annotatedSafe === true : again;
      },
      send: async (request) => {
        const { signal: stop, mayWrite: _may, onProgress: _progress, onText: _text, ...filled } = request;
        const unfilled = fillEnvSlots(filled.arguments, filled.envSlots ?? [], (name) => `\${env:${name}}`);
        const data = { ...filled, arguments: unfilled };
        const call = randomUUID();
        this.#calls.set(call, request);
        return this.#do<CallOutcome>({ type: 'call', key, planHash, tool, call, data }, stop).finally(() =>
          this.#calls.delete(call),
        );
      },
    };
  }

  offer(key: ConnectionKey): Promise<OfferedTools | Unprepared> {
    return this.#do<OfferedTools>({ type: 'offer', key });
  }

  async content(request: ContentRequest): Promise<ContentReply> {
    const { namespace, server, caller } = request;
    const key = { namespace, server, caller };
    const done = await this.#do<Extract<Done, { kind: 'content' }>>({ type: 'content', key, request });
    return done.kind === 'content' ? done.reply : { status: 'down', message: done.message };
  }

  /** Takes no more requests from other workers, and gives those under way this long to finish. */
  async drain(ms: number): Promise<void> {
    this.#isDraining = true;
    const deadline = performance.now() + ms;
    while (this.#link.isServing && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#held.closeAll();
    await this.#link.close();
  }

  async #do<Result extends Done>(job: Job, signal?: AbortSignal): Promise<Result | Unprepared> {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- each type of job has its own kind of result
    return (await this.#route(job, this.#link.worker, signal ?? new AbortController().signal)) as Result | Unprepared;
  }

  async #answer(request: Job | Callback, from: string, signal: AbortSignal): Promise<unknown> {
    if ('key' in request) return this.#serve(request, from, signal);
    const call = this.#calls.get(request.call);
    if (request.type === 'may_write') return call !== undefined && !call.signal.aborted && (call.mayWrite?.() ?? true);
    if (request.type === 'progress') return call?.onProgress(request.progress);
    const ended = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
    return call && Promise.race([call.ask(request.question), ended]);
  }

  /** Does another worker's job. */
  async #serve(job: Job, origin: string, signal: AbortSignal): Promise<Done> {
    if (this.#isDraining) return notSent(job.key, 'its worker is shutting down');
    const secrets = await this.#secretsOf(job.key.namespace, job.planHash).catch(() => undefined);
    if (!secrets) return notSent(job.key, "its worker could not read the call's plan");
    const parts = job.type === 'call' ? (job.data.envSlots ?? []).flatMap((slot) => slot.parts) : [];
    for (const part of parts) {
      if (typeof part === 'string' || Object.hasOwn(this.#env, part.env)) continue;
      const message = `The environment variable ${part.env} is not set on the worker that holds the connection. Set it on every worker.`;
      return { kind: 'refused', code: 'missing_variable', message };
    }
    return masked(secrets, await this.#route(job, origin, signal));
  }

  /** Does the job here or has the holder do it. `origin` is the worker that wants it done. */
  async #route(job: Job, origin: string, signal: AbortSignal): Promise<Done> {
    const { key } = job;
    const { worker } = this.#link;
    try {
      await this.#link.open();
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const record = await this.#store.read(key);
        if (this.#isClosed || signal.aborted) return STOPPED;
        if (record && record.worker !== worker) {
          if (origin !== worker) break;
          if (await this.#link.reaches(record.worker)) return await this.#forward(job, record.worker, signal);
        }
        const held = record && this.#held.take(record.id);
        const done = held
          ? await this.#carryOut(job, held, record, origin, signal).finally(() => this.#held.release(held))
          : await this.#openOnce(key, record, !isIncidental(job));
        if (done) return done;
      }
      return notSent(key, 'it is moving between workers');
    } catch (error) {
      return notSent(key, messageOf(error));
    }
  }

  async #forward(job: Job, worker: string, signal: AbortSignal): Promise<Done> {
    if (signal.aborted) return STOPPED;
    const done = await this.#link.request<Done>(worker, job, signal);
    if (done) return done;
    if (job.type !== 'call') return notSent(job.key, 'its worker stopped answering');
    const message = `The worker that holds the connection to the server "${job.key.server}" stopped answering during the call.`;
    return { kind: 'interrupted', message };
  }

  /** Gives undefined once there is a new record to read, whoever wrote it. */
  #openOnce(key: ConnectionKey, old: ConnectionRecord | null, mayDropState: boolean): Promise<Unprepared | undefined> {
    const name = JSON.stringify([key.namespace, key.server, key.caller, mayDropState]);
    const opening =
      this.#opening.get(name) ?? this.#open(key, old, mayDropState).finally(() => this.#opening.delete(name));
    this.#opening.set(name, opening);
    return opening;
  }

  async #open(
    key: ConnectionKey,
    old: ConnectionRecord | null,
    mayDropState: boolean,
  ): Promise<Unprepared | undefined> {
    if (this.#isClosed) return STOPPED;
    const held = this.#held.add(key, mayDropState);
    if (!held) return notSent(key, `this worker's ${this.#most} are all in use (worker.max_connected_runs)`);
    const replacesLost = old !== null && (old.isUsed || old.replacesLost);
    let isRecorded = false;
    try {
      const record = { worker: this.#link.worker, id: held.id, isUsed: false, replacesLost };
      isRecorded = await this.#store.replace(key, old, record);
      return undefined;
    } finally {
      if (isRecorded) this.#held.release(held);
      else this.#held.close(held);
    }
  }

  /** Gives undefined if nothing was sent and the record has to be read again. */
  async #carryOut(
    job: Job,
    { server }: HeldConnection,
    record: ConnectionRecord,
    origin: string,
    signal: AbortSignal,
  ): Promise<Done | undefined> {
    const { key } = job;
    if (job.type === 'offer') {
      const offer = await server.offer();
      return server.isLost ? undefined : offer;
    }
    if (job.type === 'content') {
      const reply = await server.content(job.request);
      if (reply.status === 'down') return server.isLost ? undefined : { kind: 'content', reply };
      return { kind: 'content', reply: record.replacesLost ? { ...reply, warning: lossOf(key) } : reply };
    }
    if (record.replacesLost) {
      if (!(await this.#store.replace(key, record, { ...record, replacesLost: false }))) return undefined;
      const message = `${lossOf(key)} This call was not made. The next one goes over a new connection, so first set up again whatever it relies on.`;
      const hadBegun = job.type === 'call' && job.data.resume !== undefined;
      return { kind: 'refused', code: 'connection_lost', message, ...(hadBegun && { uncertain: true }) };
    }
    const prepared = await server.prepare(job.tool, signal);
    if (prepared.kind !== 'prepared') return server.isLost ? undefined : prepared;
    if (job.type === 'prepare') return describe(prepared, job.rereads);
    // This also proves that no other worker has taken the caller over meanwhile.
    if (!(await this.#store.replace(key, record, { ...record, isUsed: true }))) return undefined;
    const request = origin === this.#link.worker ? this.#calls.get(job.call) : await this.#remote(job, origin, signal);
    if (!request) return STOPPED;
    const send = () => prepared.send(request);
    const ask = async () => (await this.#link.request<boolean>(origin, { type: 'may_write', call: job.call })) === true;
    const sent = origin === this.#link.worker || !server.hasOAuth ? send() : withLeaseQuery(ask, send);
    return sent.catch((error: unknown) => ({ kind: 'interrupted', message: messageOf(error) }));
  }

  /** The request of another worker's run. Undefined if that worker no longer wants it sent. */
  async #remote(
    { key, planHash, call, data }: Extract<Job, { type: 'call' }>,
    origin: string,
    signal: AbortSignal,
  ): Promise<CallRequest | undefined> {
    const secrets = await this.#secretsOf(key.namespace, planHash);
    const askedAt = performance.now();
    if (!(await this.#link.request<boolean>(origin, { type: 'may_write', call }))) return undefined;
    // A call may take several requests. Once the first is written, only an abort stops the rest.
    let hasBegun = false;
    const unanswerable = new AbortController();
    const stop = AbortSignal.any([signal, unanswerable.signal]);
    return {
      ...data,
      arguments: fillEnvSlots(data.arguments, data.envSlots ?? [], (name) => this.#env[name] ?? ''),
      signal: stop,
      mayWrite: () => (hasBegun ||= performance.now() - askedAt < PERMIT_MS),
      onProgress: (progress) =>
        void this.#link.request(origin, { type: 'progress', call, progress: masked(secrets, progress) }),
      onText: () => undefined,
      ask: async (question) => {
        const answer = await this.#link.request<Json>(
          origin,
          { type: 'ask', call, question: masked(secrets, question) },
          stop,
        );
        if (answer !== undefined) return answer;
        unanswerable.abort();
        return new Promise<never>(() => {});
      },
    };
  }
}

async function describe(call: PreparedCall, rereads: boolean | undefined): Promise<Described | Unprepared> {
  // The connection is not the run's own, so the run may park, and go on with any worker.
  const { connection: _own, ...policy } = call.policy;
  const annotatedSafe = rereads ? await call.isStillAnnotatedSafe?.() : undefined;
  if (typeof annotatedSafe === 'object') return annotatedSafe;
  return {
    kind: 'prepared',
    policy: annotatedSafe === undefined ? policy : { ...policy, annotatedSafe },
    ...(call.schemas && { schemas: call.schemas }),
  };
}

/** Any client that connects lists the tools, and subscriptions renew themselves. Neither may cost another caller its state. */
function isIncidental(job: Job): boolean {
  return job.type === 'content' && ['tools/list', 'resources/subscribe'].includes(job.request.method);
}

function lossOf({ server }: ConnectionKey): string {
  return `Your connection to the server "${server}" has ended, and with it the state that the server kept for you. It was idle for long, made room for another, or its server or worker stopped.`;
}

function notSent({ server }: ConnectionKey, why: string): Unprepared {
  return { kind: 'not_sent', message: `The caller's connection to the server "${server}" cannot be used now: ${why}` };
}
