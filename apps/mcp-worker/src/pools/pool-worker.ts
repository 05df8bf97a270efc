import type { SendCall, Signal } from '@belay/engine';
import { OwnRuns } from '@belay/platform';
import {
  FairLimit,
  isOutage,
  isPooled,
  type PreparedCall,
  poolOf,
  type ServerSettings,
  type Unprepared,
  userOf,
  WakeQueue,
  within,
} from '@belay/runtime';
import type { PoolCallKey } from '@belay/store';
import { PoolStore, type WaitingCall } from '@belay/store';
import { type CallTarget, messageOf } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import type { CallTurn } from '../calls/call-turns.ts';
import { withFreshAnnotation } from '../calls/fresh-annotation.ts';
import { judgePooledCall } from '../calls/judge-call.ts';
import { Heartbeat } from '../driver/leases.ts';
import { throughOutages } from '../through-outages.ts';
import type { Sender } from '../worker-context.ts';
import { WorkerContext } from '../worker-context.ts';
import { ClaimedCall } from './claimed-call.ts';

/** How soon to try again while a limit keeps a server's calls from being claimed. */
const BLOCKED_MS = 100;
/** After the drain, how long aborted calls get to be reported. */
const LAST_REPORT_MS = 3000;

/** How long one call's preparation may hold up the calls of other namespaces and tools. */
const PREPARE_MS = 50;
const CLAIM_RAN_OUT = { kind: 'not_sent', message: "The worker's claim had run out before it sent the call." } as const;

/** The waiting calls of one server, as this worker works through them. */
interface ServerQueue {
  readonly settings: ServerSettings;
  timer?: NodeJS.Timeout;
  pumping?: Promise<void> | undefined;
  /** The waiting calls may have changed since `#pump` last read them. */
  isStale: boolean;
  /** When this worker last took a call, by namespace and tool. Whichever has waited longest goes next. */
  readonly servedAt: Map<string, number>;
  /** By namespace and tool, the next call, while it waits for a slot and is prepared. */
  readonly preparing: Map<string, Preparation>;
}

interface Preparation {
  readonly waiting: WaitingCall;
  readonly abort: AbortController;
  /** Gives undefined if it was aborted. */
  readonly done: Promise<ReadyCall | undefined>;
  isSlow: boolean;
}

interface ReadyCall {
  readonly sender: Sender;
  readonly target: CallTarget;
  readonly prepared: PreparedCall | Unprepared;
  readonly turn: CallTurn;
  /** Gives back the call's slot and its turn. */
  readonly release: () => void;
}

function abandon({ abort, done }: Preparation): void {
  abort.abort();
  done.then(
    (ready) => ready?.release(),
    () => undefined,
  );
}

function laneOf({ namespace, tool }: WaitingCall): string {
  return JSON.stringify([namespace, tool]);
}

/**
 * Claims and makes the calls that wait for this worker's pools. It is idle if none of its servers has a pool or a
 * limit.
 */
@Injectable()
export class PoolWorker {
  readonly #queues = new Map<string, ServerQueue>();
  readonly #calls = new Map<ClaimedCall, Promise<void>>();
  /** Only the next call of each tool waits for a slot, so no backlog can hold them all. */
  readonly #slots: FairLimit;
  readonly #draining = new AbortController();
  #heartbeat: Heartbeat | undefined;
  #stopConsuming: (() => Promise<void>)[] = [];

  constructor(
    private readonly context: WorkerContext,
    private readonly store: PoolStore,
    private readonly queue: WakeQueue,
    private readonly ownRuns: OwnRuns,
  ) {
    const { servers, worker } = context.settings;
    this.#slots = FairLimit.allowingOne(worker.maxRuns);
    for (const [name, settings] of servers) {
      if (isPooled(settings) && worker.pools.includes(poolOf(settings)))
        this.#queues.set(name, { settings, isStale: false, servedAt: new Map(), preparing: new Map() });
    }
  }

  get hasServers(): boolean {
    return this.#queues.size > 0;
  }

  /** Throws if renewals are failing, so that its claims will expire. */
  checkRenewals(): void {
    this.#heartbeat?.check('Claims on pooled calls');
  }

  start(): void {
    const pools = [...new Set([...this.#queues.values()].map(({ settings }) => poolOf(settings)))];
    this.#stopConsuming = pools.map((pool) => this.queue.consumeCalls(pool, (server) => this.#look(server)));
    if (pools.length === 0) return;
    const { settings, logger } = this.context;
    this.#heartbeat = new Heartbeat(
      settings.worker.leaseMs,
      () => this.#renew(pools),
      (error) => logger.debug({ reason: messageOf(error) }, 'Pooled calls could not be renewed'),
    );
  }

  /** Claims no more, and lets calls in flight finish. Those still going after `drainMs` are aborted. */
  async stop(drainMs: number): Promise<void> {
    this.#draining.abort();
    for (const { preparing } of this.#queues.values())
      for (const preparation of preparing.values()) abandon(preparation);
    const pumps = [...this.#queues.values()].map(({ pumping }) => pumping ?? Promise.resolve());
    const emptied = Promise.all(pumps).then(() => Promise.all(this.#calls.values()));
    const waitForCalls = (ms: number) => within(ms, emptied).catch(() => undefined);
    await Promise.all([waitForCalls(drainMs), ...this.#stopConsuming.map((stop) => stop())]);
    for (const call of this.#calls.keys()) call.abort();
    await waitForCalls(LAST_REPORT_MS);
    this.#heartbeat?.stop();
  }

  /** Renews the claims, and looks for calls whose jobs were lost. */
  async #renew(pools: readonly string[]): Promise<void> {
    const { roots } = this.ownRuns;
    const calls = [...this.#calls.keys()];
    const served = roots || this.#draining.signal.aborted ? [] : pools;
    const keys = calls.map(({ key }) => key);
    const askedAt = performance.now();
    const rows = await this.store.renew(served, keys, this.context.settings.worker.leaseMs);
    for (const [index, call] of calls.entries()) {
      if (rows[index]) call.noteHeld(askedAt);
      call.applyRenewal(rows[index] ?? null);
    }
    for (const server of this.#queues.keys()) this.#look(server);
  }

  #look(server: string): void {
    const queue = this.#queues.get(server);
    if (!queue) return;
    queue.isStale = true;
    queue.pumping ??= this.#pump(server, queue)
      .catch((error) =>
        this.context.logger.debug({ server, reason: messageOf(error) }, 'Pooled calls could not be claimed'),
      )
      .finally(() => {
        queue.pumping = undefined;
      });
  }

  async #pump(server: string, queue: ServerQueue): Promise<void> {
    const { roots } = this.ownRuns;
    const servedAt = (call: WaitingCall) => queue.servedAt.get(laneOf(call)) ?? 0;
    while (queue.isStale && !this.#draining.signal.aborted) {
      queue.isStale = false;
      const waiting = await this.store.waiting(server, roots && [...roots]);
      for (const [lane, preparation] of queue.preparing) {
        const { runId, ticket } = preparation.waiting;
        if (waiting.some((call) => call.runId === runId && call.ticket === ticket)) continue;
        queue.preparing.delete(lane);
        abandon(preparation);
      }
      for (const call of waiting.toSorted((a, b) => servedAt(a) - servedAt(b))) {
        if (!(await this.#takeOrFail(call, queue))) continue;
        queue.servedAt.set(laneOf(call), performance.now());
        queue.isStale = true;
      }
      clearTimeout(queue.timer);
      if (waiting.length > 0) queue.timer = setTimeout(() => this.#look(server), BLOCKED_MS).unref();
    }
  }

  /** A call that cannot be taken, for any reason but an outage, would be first in its queue for ever. So it fails. */
  async #takeOrFail(waiting: WaitingCall, queue: ServerQueue): Promise<boolean> {
    const attempt = { isClaimed: false };
    try {
      return await this.#take(waiting, queue, attempt);
    } catch (error) {
      if (isOutage(error)) throw error;
      const { logger, secrets } = this.context;
      logger.error({ run_id: waiting.runId, reason: messageOf(error) }, 'A pooled call could not be taken');
      const message = secrets.text(`The pool's worker could not take the call: ${messageOf(error)}`);
      if (!attempt.isClaimed && !(await this.store.withdraw(waiting, this.context.settings.worker.leaseMs)))
        return false;
      const outcome = { kind: 'refused', code: 'internal_error', message } as const;
      await this.#signal(waiting, { type: 'call_ended', path: waiting.path, ticket: waiting.ticket, outcome });
      await this.store.finish(waiting);
      return true;
    }
  }

  /**
   * Prepares the call, which starts its server, and only then claims it. A crash while the server starts thus causes no
   * unknown outcome. False if the call has to go on waiting.
   */
  async #take(waiting: WaitingCall, queue: ServerQueue, attempt: { isClaimed: boolean }): Promise<boolean> {
    const ready = await this.#prepareBriefly(waiting, queue);
    if (!ready) return false;
    let making: Promise<void> | undefined;
    try {
      if (this.#draining.signal.aborted) return false;
      const askedAt = performance.now();
      const send = await this.store.claim(waiting, {
        server: queue.settings,
        tool: queue.settings.tools.get(waiting.tool) ?? {},
        isShared: queue.settings.namespaces?.length !== 1,
        annotatedSafe: ready.prepared.kind === 'prepared' && ready.prepared.policy.annotatedSafe === true,
        leaseMs: this.context.settings.worker.leaseMs,
      });
      if (send === null) return false;
      attempt.isClaimed = true;
      making = this.#make(waiting, ready, { send, askedAt })
        .then(ready.release)
        .then(() => this.#look(waiting.server));
      return true;
    } finally {
      if (!making) ready.release();
    }
  }

  /** Gives undefined if the preparation is slow. It then goes on, and the queue is looked at again when it is done. */
  async #prepareBriefly(waiting: WaitingCall, queue: ServerQueue): Promise<ReadyCall | undefined> {
    const lane = laneOf(waiting);
    const abort = new AbortController();
    const preparation = queue.preparing.get(lane) ?? {
      waiting,
      abort,
      done: this.#prepare(waiting, abort.signal),
      isSlow: false,
    };
    queue.preparing.set(lane, preparation);
    const settled = preparation.done.then(
      () => true,
      () => true,
    );
    if (await within(preparation.isSlow ? 0 : PREPARE_MS, settled).catch(() => false)) {
      queue.preparing.delete(lane);
      return preparation.done;
    }
    if (!preparation.isSlow) void settled.then(() => this.#look(waiting.server));
    preparation.isSlow = true;
    return undefined;
  }

  async #prepare(waiting: WaitingCall, signal: AbortSignal): Promise<ReadyCall | undefined> {
    const { plans, runs, connector, turns, settings } = this.context;
    const { runId, namespace } = waiting;
    const plan = await plans.read(namespace, waiting.planHash);
    const run = settings.servers.get(waiting.server)?.oauth?.perUser ? await runs.get(waiting) : null;
    const user = run ? userOf(run) : undefined;
    const sender = this.context.sender({ runId, namespace, plan, user, isPoolWorker: true }, undefined);
    const target: CallTarget = JSON.parse(waiting.target);
    const turn = await turns.take(target, waiting, signal);
    const slot = await this.#slots.take([namespace], { signal });
    const release = () => {
      turn?.end();
      slot?.release();
    };
    if (!turn || !slot) {
      release();
      return undefined;
    }
    try {
      return { sender, target, turn, release, prepared: await connector.prepare(target, sender, signal) };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Makes a call that has been claimed, and reports its outcome. The promise never rejects. */
  #make(key: PoolCallKey, ready: ReadyCall, claim: { send: string; askedAt: number }): Promise<void> {
    const { logger, settings, givenUp } = this.context;
    const { traceparent, ...command }: SendCall & { traceparent?: string } = JSON.parse(claim.send);
    const call = new ClaimedCall(this.context, { ...ready.sender, traceparent }, command, (signal) =>
      this.#signal(key, signal),
    );
    call.noteHeld(claim.askedAt);
    const fresh = command.needsAnnotation ? withFreshAnnotation(ready.prepared) : Promise.resolve(ready.prepared);
    const { policies } = this.context;
    const checked = policies
      ? fresh.then((prepared) =>
          judgePooledCall(this.context, policies, ready.sender, { target: ready.target, command }, prepared),
        )
      : fresh;
    const isHeld = () => performance.now() - claim.askedAt < settings.worker.leaseMs / 2;
    const done = checked
      .then((prepared) => call.make(ready.target, isHeld() ? prepared : CLAIM_RAN_OUT, ready.turn))
      .then(() => throughOutages(() => this.store.finish(key), givenUp))
      .catch((error) =>
        logger.error({ run_id: key.runId, reason: messageOf(error) }, 'A pooled call was left to recovery'),
      )
      .then(() => void this.#calls.delete(call));
    this.#calls.set(call, done);
    return done;
  }

  #signal({ runId, namespace }: PoolCallKey, signal: Signal): Promise<unknown> {
    const { signals, givenUp } = this.context;
    return throughOutages(() => signals.send({ runId, namespace }, { ...signal, at: Date.now() }), givenUp);
  }
}
