import { setTimeout as sleep } from 'node:timers/promises';
import type { SendCall, Signal } from '@belay/engine';
import { type CallTarget, messageOf } from '@belay/workflow-model';
import { maskFor } from '../driving/call-setting.ts';
import { Heartbeat } from '../driving/heartbeat.ts';
import { Places } from '../driving/places.ts';
import type { WorkerContext } from '../driving/worker-context.ts';
import { throughOutages } from '../outage.ts';
import { withFreshAnnotation } from '../ports/connector.ts';
import type { PoolStore, WaitingCall } from '../ports/pool-store.ts';
import type { ServerSettings } from '../ports/server-settings.ts';
import type { WakeQueue } from '../ports/wake-queue.ts';
import { ClaimedCall } from './claimed-call.ts';
import { isPooled, poolOf } from './routes.ts';

/** How soon a server is looked at again while a limit holds its calls back. */
const BLOCKED_MS = 100;
/** After the drain, how long aborted calls get to be reported. */
const LAST_REPORT_MS = 3000;

const CLAIM_RAN_OUT = { kind: 'not_sent', message: "The worker's claim had run out before it sent the call." } as const;

export interface PoolWorkerOptions
  extends Pick<
    WorkerContext,
    | 'telemetry'
    | 'plans'
    | 'signals'
    | 'bus'
    | 'connector'
    | 'logger'
    | 'secrets'
    | 'env'
    | 'limits'
    | 'callTimeoutMs'
    | 'leaseMs'
  > {
  readonly poolStore: PoolStore;
  readonly queue: WakeQueue;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly pools: readonly string[];
  readonly maxCalls: number;
  /** For a command that drives only its own runs: their topmost runs. */
  readonly roots: ReadonlySet<string> | null;
}

interface Line {
  readonly settings: ServerSettings;
  timer?: NodeJS.Timeout;
  pumping?: Promise<void> | undefined;
  /** Something may have changed since the pump last looked. */
  isStale: boolean;
  /** When each namespace's calls to each tool last had a turn here. */
  readonly servedAt: Map<string, number>;
}

/** Claims and makes the calls that wait for this worker's pools. With no such server it does nothing at all. */
export class PoolWorker {
  readonly #options: PoolWorkerOptions;
  readonly #lines = new Map<string, Line>();
  readonly #calls = new Map<ClaimedCall, Promise<void>>();
  readonly #places: Places;
  readonly #draining = new AbortController();
  readonly #givenUp = new AbortController();
  #heartbeat: Heartbeat | undefined;
  #stopConsuming: (() => Promise<void>)[] = [];

  constructor(options: PoolWorkerOptions) {
    this.#options = options;
    this.#places = new Places(options.maxCalls, () => Promise.resolve());
    for (const [name, settings] of options.servers) {
      if (isPooled(settings) && options.pools.includes(poolOf(settings)))
        this.#lines.set(name, { settings, isStale: false, servedAt: new Map() });
    }
  }

  get hasServers(): boolean {
    return this.#lines.size > 0;
  }

  /** Throws while its claims are on their way to running out. */
  checkRenewals(): void {
    this.#heartbeat?.check('Claims on pooled calls');
  }

  start(): void {
    const pools = [...new Set([...this.#lines.values()].map(({ settings }) => poolOf(settings)))];
    this.#stopConsuming = pools.map((pool) => this.#options.queue.consumeCalls(pool, (server) => this.#look(server)));
    if (pools.length === 0) return;
    const { leaseMs, logger } = this.#options;
    this.#heartbeat = new Heartbeat(
      leaseMs,
      () => this.#renew(pools),
      (error) => logger.debug({ reason: messageOf(error) }, 'Pooled calls could not be renewed'),
    );
  }

  /** Claims no more, and lets calls in flight finish. Those still going after `drainMs` are aborted. */
  async stop(drainMs: number): Promise<void> {
    this.#draining.abort();
    this.#places.admitAll();
    const pumps = [...this.#lines.values()].map(({ pumping }) => pumping ?? Promise.resolve());
    const emptied = Promise.all(pumps).then(() => Promise.all(this.#calls.values()));
    const within = (ms: number) =>
      Promise.race([emptied, sleep(ms, undefined, { signal: this.#givenUp.signal }).catch(() => undefined)]);
    await Promise.all([within(drainMs), ...this.#stopConsuming.map((stop) => stop())]);
    for (const call of this.#calls.keys()) call.abort();
    await within(LAST_REPORT_MS);
    this.#givenUp.abort();
    this.#heartbeat?.stop();
  }

  /** Renews the claims, and looks for calls whose jobs were lost. */
  async #renew(pools: readonly string[]): Promise<void> {
    const { poolStore, leaseMs, roots } = this.#options;
    const calls = [...this.#calls.keys()];
    const served = roots || this.#draining.signal.aborted ? [] : pools;
    const keys = calls.map(({ key }) => key);
    const rows = await poolStore.renew(served, keys, leaseMs);
    for (const [index, call] of calls.entries()) call.steer(rows[index] ?? null);
    for (const server of this.#lines.keys()) this.#look(server);
  }

  #look(server: string): void {
    const line = this.#lines.get(server);
    if (!line) return;
    line.isStale = true;
    line.pumping ??= this.#pump(server, line)
      .catch((error) =>
        this.#options.logger.debug({ server, reason: messageOf(error) }, 'Pooled calls could not be claimed'),
      )
      .finally(() => {
        line.pumping = undefined;
      });
  }

  async #pump(server: string, line: Line): Promise<void> {
    const { poolStore, roots } = this.#options;
    const laneOf = ({ namespace, tool }: WaitingCall) => JSON.stringify([namespace, tool]);
    const servedAt = (call: WaitingCall) => line.servedAt.get(laneOf(call)) ?? 0;
    while (line.isStale && !this.#draining.signal.aborted) {
      line.isStale = false;
      const waiting = await poolStore.waiting(server, roots && [...roots]);
      for (const call of waiting.toSorted((a, b) => servedAt(a) - servedAt(b))) {
        if (!(await this.#takeInTurn(call, line.settings))) continue;
        line.servedAt.set(laneOf(call), performance.now());
        line.isStale = true;
      }
      clearTimeout(line.timer);
      if (waiting.length > 0) line.timer = setTimeout(() => this.#look(server), BLOCKED_MS).unref();
    }
  }

  /** The servers queue for the worker's places, so that one's backlog cannot keep them all. */
  async #takeInTurn(call: WaitingCall, settings: ServerSettings): Promise<boolean> {
    const { signal } = this.#draining;
    if (!signal.aborted) await this.#places.take(call);
    if (signal.aborted) return false;
    let isTaken = false;
    try {
      isTaken = await this.#take(call, settings);
      return isTaken;
    } finally {
      if (!isTaken) this.#places.give(call);
    }
  }

  /** The server is started before the claim, so that a crash while it starts leaves nothing unknown. */
  async #take(waiting: WaitingCall, settings: ServerSettings): Promise<boolean> {
    const { poolStore, plans, connector, signals, leaseMs, logger } = this.#options;
    const { runId, namespace, ticket, server, tool } = waiting;
    const plan = await plans.read(namespace, waiting.planHash);
    const caller = { runId, namespace, plan, isPoolWorker: true };
    const target: CallTarget = JSON.parse(waiting.target);
    const prepared = await connector.prepare(target, caller, this.#draining.signal);
    if (this.#draining.signal.aborted) return false;
    const annotatedSafe = prepared.kind === 'prepared' && prepared.policy.annotatedSafe === true;
    const askedAt = performance.now();
    const send = await poolStore.claim(waiting, {
      server: settings,
      tool: settings.tools.get(tool) ?? {},
      annotatedSafe,
      leaseMs,
    });
    if (send === null) return false;

    const key = { runId, namespace, ticket };
    const insist = (work: () => Promise<unknown>) => throughOutages(work, this.#givenUp.signal);
    const tell = (signal: Signal) => insist(() => signals.send(key, { ...signal, at: Date.now() }));
    const { traceparent, ...command }: SendCall & { traceparent?: string } = JSON.parse(send);
    const call = new ClaimedCall(
      key,
      { context: this.#options, caller, secrets: maskFor(this.#options, plan), traceparent },
      command,
      tell,
    );
    const checked = command.needsAnnotation ? withFreshAnnotation(prepared) : Promise.resolve(prepared);
    const isHeld = () => performance.now() - askedAt < leaseMs / 2;
    const done = checked
      .then((ready) => call.make(target, isHeld() ? ready : CLAIM_RAN_OUT))
      .then(() => insist(() => poolStore.finish(key)))
      .catch((error) => logger.error({ run_id: runId, reason: messageOf(error) }, 'A pooled call was left to recovery'))
      .then(() => {
        this.#calls.delete(call);
        this.#places.give(key);
        this.#look(server);
      });
    this.#calls.set(call, done);
    return true;
  }
}
