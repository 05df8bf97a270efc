import type { SendCall, Signal } from '@belay/engine';
import { OwnRuns } from '@belay/platform';
import { isPooled, poolOf, type ServerSettings, WakeQueue, within } from '@belay/runtime';
import { PoolStore, type WaitingCall } from '@belay/store';
import { type CallTarget, messageOf } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { withFreshAnnotation } from '../calls/fresh-annotation.ts';
import { Heartbeat } from '../driver/leases.ts';
import { RunSlots } from '../driver/run-slots.ts';
import { throughOutages } from '../through-outages.ts';
import { WorkerContext } from '../worker-context.ts';
import { ClaimedCall } from './claimed-call.ts';

/** How soon to try again while a limit keeps a server's calls from being claimed. */
const BLOCKED_MS = 100;
/** After the drain, how long aborted calls get to be reported. */
const LAST_REPORT_MS = 3000;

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
}

/**
 * Claims and makes the calls that wait for this worker's pools. It is idle if none of its servers has a pool or a
 * limit.
 */
@Injectable()
export class PoolWorker {
  readonly #queues = new Map<string, ServerQueue>();
  readonly #calls = new Map<ClaimedCall, Promise<void>>();
  readonly #slots: RunSlots;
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
    this.#slots = new RunSlots(worker.maxRuns, () => Promise.resolve());
    for (const [name, settings] of servers) {
      if (isPooled(settings) && worker.pools.includes(poolOf(settings)))
        this.#queues.set(name, { settings, isStale: false, servedAt: new Map() });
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
    this.#slots.admitAll();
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
    const rows = await this.store.renew(served, keys, this.context.settings.worker.leaseMs);
    for (const [index, call] of calls.entries()) call.applyRenewal(rows[index] ?? null);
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
    const laneOf = ({ namespace, tool }: WaitingCall) => JSON.stringify([namespace, tool]);
    const servedAt = (call: WaitingCall) => queue.servedAt.get(laneOf(call)) ?? 0;
    while (queue.isStale && !this.#draining.signal.aborted) {
      queue.isStale = false;
      const waiting = await this.store.waiting(server, roots && [...roots]);
      for (const call of waiting.toSorted((a, b) => servedAt(a) - servedAt(b))) {
        if (!(await this.#takeInTurn(call, queue.settings))) continue;
        queue.servedAt.set(laneOf(call), performance.now());
        queue.isStale = true;
      }
      clearTimeout(queue.timer);
      if (waiting.length > 0) queue.timer = setTimeout(() => this.#look(server), BLOCKED_MS).unref();
    }
  }

  /**
   * Waits for one of the worker's slots, then takes the call. All servers wait in the same queue, so one server's
   * backlog cannot hold every slot.
   */
  async #takeInTurn(call: WaitingCall, settings: ServerSettings): Promise<boolean> {
    const { signal } = this.#draining;
    if (!signal.aborted) await this.#slots.take(call);
    if (signal.aborted) return false;
    let isTaken = false;
    try {
      isTaken = await this.#take(call, settings);
      return isTaken;
    } finally {
      if (!isTaken) this.#slots.give(call);
    }
  }

  /**
   * Prepares the call, which starts its server, and only then claims it. A crash while the server starts thus causes no
   * unknown outcome.
   */
  async #take(waiting: WaitingCall, settings: ServerSettings): Promise<boolean> {
    const { plans, connector, signals, logger } = this.context;
    const { leaseMs } = this.context.settings.worker;
    const { runId, namespace, ticket, server, tool } = waiting;
    const plan = await plans.read(namespace, waiting.planHash);
    const caller = this.context.sender({ runId, namespace, plan, isPoolWorker: true }, undefined);
    const target: CallTarget = JSON.parse(waiting.target);
    const prepared = await connector.prepare(target, caller, this.#draining.signal);
    if (this.#draining.signal.aborted) return false;
    const annotatedSafe = prepared.kind === 'prepared' && prepared.policy.annotatedSafe === true;
    const askedAt = performance.now();
    const send = await this.store.claim(waiting, {
      server: settings,
      tool: settings.tools.get(tool) ?? {},
      annotatedSafe,
      leaseMs,
    });
    if (send === null) return false;

    const key = { runId, namespace, ticket };
    const persistently = (work: () => Promise<unknown>) => throughOutages(work, this.context.givenUp);
    const signalRun = (signal: Signal) => persistently(() => signals.send(key, { ...signal, at: Date.now() }));
    const { traceparent, ...command }: SendCall & { traceparent?: string } = JSON.parse(send);
    const call = new ClaimedCall(this.context, { ...caller, traceparent }, command, signalRun);
    const checked = command.needsAnnotation ? withFreshAnnotation(prepared) : Promise.resolve(prepared);
    const isHeld = () => performance.now() - askedAt < leaseMs / 2;
    const done = checked
      .then((ready) => call.make(target, isHeld() ? ready : CLAIM_RAN_OUT))
      .then(() => persistently(() => this.store.finish(key)))
      .catch((error) => logger.error({ run_id: runId, reason: messageOf(error) }, 'A pooled call was left to recovery'))
      .then(() => {
        this.#calls.delete(call);
        this.#slots.give(key);
        this.#look(server);
      });
    this.#calls.set(call, done);
    return true;
  }
}
