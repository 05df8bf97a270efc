import { Intake } from '@belay/connectors';
import type { CallOutcome, SendCall } from '@belay/engine';
import { type CallingRun, type CallRequest, type LiveBus, Signals, type WakeQueue } from '@belay/runtime';
import { BelayError, type Plan } from '@belay/workflow-model';
import { INTERRUPTED } from '../../../../packages/engine/test/outcomes.ts';
import type { Dice } from '../../../../packages/engine/test/simulation/dice.ts';
import type { Tool } from '../../../../packages/engine/test/simulation/tools.ts';
import { RunWorker } from '../../src/driver/run-worker.ts';
import { WorkerContext } from '../../src/worker-context.ts';
import type { Boundary, Fault } from './crashes.ts';
import { type EventLoop, newProcess } from './event-loop.ts';
import { type MemoryStore, RUN } from './memory-store.ts';
import type { Server } from './tool-server.ts';

export const LEASE_MS = 3000;
const SETTINGS = {
  servers: new Map(),
  services: new Map(),
  agents: new Map(),
  secrets: [],
  secretLists: { secrets: [], notSecrets: [] },
  guides: { judge: 'human' },
  limits: { activations: 40, resultBytes: 1e6, runBytes: 1e7, callTimeoutMs: 60_000, recoveries: 100 },
  worker: { maxRuns: 10, maxCallsPerServer: 1000, memoryBytes: 2 ** 27, leaseMs: LEASE_MS, cancelGraceMs: 5000 },
};
const OUTAGE = new BelayError('database_unavailable', 'The connection to the database broke.');

const ignore = () => undefined;

/** What the workers of one simulation share. */
export interface World {
  readonly plan: Plan;
  readonly dice: Dice;
  readonly loop: EventLoop;
  readonly store: MemoryStore;
  readonly server: Server;
  readonly queue: Pick<WakeQueue, 'add'>;
  readonly bus: Pick<LiveBus, 'publish'>;
  /** Says what happens to a worker at the boundary that it has reached, if anything does. */
  faultAt(boundary: Boundary): Fault | undefined;
}

export interface HeardOutcome {
  readonly path: string;
  readonly ticket: string;
  readonly at: number;
}

/** Writes a snapshot whenever replay would read more than the last snapshot held. */
class ContextWithSnapshots extends WorkerContext {
  override readonly leastReplayBytes = { parking: 0, goingOn: 0 };
}

/** A process that runs the real `RunWorker`. Only its ports are simulated, and they are where it can be made to crash. */
export class WorkerProcess {
  readonly process = newProcess();
  readonly heard: HeardOutcome[] = [];
  readonly errorsLogged: string[] = [];
  drivers = 0;
  wokeAfterTakeover = false;
  readonly #world: World;
  #worker: RunWorker | undefined;
  #isStopping = false;
  #offlineUntil = 0;
  /** The epoch of its latest claim. */
  #epoch = 0;
  /** A connector is not told a call's ticket. Telemetry is, just before the call is sent. */
  readonly #tickets = new Map<string, string>();

  constructor(world: World) {
    this.#world = world;
    world.loop.after(0, this.process, () => {
      this.#worker = this.#start();
    });
  }

  get takesWakes(): boolean {
    return !this.process.isDead && !this.#isStopping && this.process.pausedUntil.io <= this.#world.loop.now;
  }

  wake(): void {
    this.#soon(() => void this.#worker!.take(RUN));
  }

  hintAtSignal(): void {
    this.#soon(() => this.#worker!.checkInbox(RUN.runId));
  }

  #start(): RunWorker {
    const { plan, queue, bus } = this.#world;
    const journal = this.#journalStore();
    const logger = { debug: ignore, warn: ignore, error: (...entry) => this.errorsLogged.push(JSON.stringify(entry)) };
    const telemetry = {
      watchLease: () => {
        this.drivers++;
        return { committed: ignore, end: () => this.drivers-- };
      },
      watchCall: (_sender, _target, { path, ticket }: SendCall) => {
        this.#tickets.set(path, ticket);
        return { end: ignore };
      },
    };
    const connector = {
      missingSetup: ignore,
      prepare: ({ tool }, caller: CallingRun) => this.#prepare(this.#world.server.tools[tool]!, caller),
      release: () => Promise.resolve(),
    };
    const plans = { read: () => this.#query(() => plan) };
    const signals = new Signals(journal, queue, bus, logger);
    return new RunWorker(
      new ContextWithSnapshots(
        SETTINGS,
        journal,
        null,
        plans,
        signals,
        bus,
        connector,
        null,
        null,
        logger,
        telemetry,
        new Intake(),
      ),
    );
  }

  #journalStore() {
    const { store } = this.#world;
    const claim = (leaseMs: number) => {
      const run = store.claim(leaseMs);
      this.#epoch = run?.epoch ?? this.#epoch;
      return run;
    };
    return {
      claim: (runs, leaseMs) => this.#query(() => runs.map(() => claim(leaseMs))),
      load: () => this.#query(() => store.load()),
      renew: (leases, leaseMs) => this.#query(() => leases.map((lease) => store.renew(lease, leaseMs))),
      readInbox: (_run, after) => this.#query(() => store.readInbox(after)),
      signal: (_run, event, closing) => this.#query(() => store.signal(event, closing)),
      ready: () => this.#query(() => []),
      append: (commits) => {
        this.#reach('before a commit is written');
        return this.#query(() => {
          const results = commits.map((commit) => store.append(commit));
          this.#reach('after a commit is written');
          return results;
        });
      },
    };
  }

  /** A statement travels to the database, and its answer travels back. Either is lost while the process is offline. */
  #query<Result>(statement: () => Result): Promise<Result> {
    const isOffline = () => this.#world.loop.now < this.#offlineUntil;
    return new Promise((resolve, reject) =>
      this.#soon(() => {
        if (isOffline()) return reject(OUTAGE);
        const result = statement();
        this.#soon(() => (isOffline() ? reject(OUTAGE) : resolve(result)));
      }),
    );
  }

  /** A connector that is connected already answers at once, which lets a result and the next intent share a commit. */
  async #prepare(tool: Tool, caller: CallingRun) {
    const { dice } = this.#world;
    if (dice.chance(0.4)) await new Promise<void>((resolve) => this.#soon(resolve));
    if (dice.chance(0.05)) return dice.pick(this.#world.server.failuresToPrepare);
    const send = (request: CallRequest) => this.#send(tool, caller, request);
    return { kind: 'prepared', policy: tool.policy ?? {}, send };
  }

  #send(
    tool: Tool,
    caller: CallingRun,
    { path, arguments: values, signal, idempotencyKey: key }: CallRequest,
  ): Promise<CallOutcome> {
    const { dice, loop, store, server } = this.#world;
    const ticket = this.#tickets.get(path)!;
    return new Promise((resolve) => {
      this.#reach('before a call is sent');
      if (this.process.isDead) return;
      const committed = store.journal.events.length;
      const hadLease = store.holder === caller.claimed?.epoch;
      const { outcome, afterMs } = server.receive({ tool, path, ticket, key, arguments: values, committed, hadLease });
      this.#reach('after a call is sent');
      let hasEnded = false;
      const end = (ending: CallOutcome) => {
        if (hasEnded) return;
        hasEnded = true;
        this.heard.push({ path, ticket, at: loop.now });
        resolve(ending);
        this.#reach('before an outcome is recorded');
      };
      loop.after(afterMs, this.process, () => end(outcome));
      // A tool may not listen when it is told to stop.
      signal.addEventListener('abort', () => dice.chance(0.5) && this.#soon(() => end(INTERRUPTED)));
    });
  }

  #reach(boundary: Boundary): void {
    const fault = this.process.isDead ? undefined : this.#world.faultAt(boundary);
    if (fault) this.#suffer(fault);
  }

  #suffer(fault: Fault): void {
    const { dice, loop, store } = this.#world;
    // The lease may outlast a pause or an outage, but more often it does not.
    const endsAt = loop.now + dice.between(LEASE_MS / 2, LEASE_MS * 2.5);
    switch (fault) {
      case 'is killed':
        this.process.isDead = true;
        return;
      case 'is paused':
        this.process.pausedUntil = { timer: endsAt + dice.pick([-10, 10]), io: endsAt };
        return loop.after(0, this.process, () => {
          this.wokeAfterTakeover ||= (store.holder ?? 0) > this.#epoch;
        });
      case 'is shut down':
        return loop.after(0, this.process, () => void this.#shutDown());
      case 'loses the database':
        this.#offlineUntil = dice.chance(0.5) ? loop.now + 10 : endsAt;
        return;
      default:
        return fault satisfies never;
    }
  }

  async #shutDown(): Promise<void> {
    this.#isStopping = true;
    await this.#worker!.stop(this.#world.dice.pick([0, 1000]));
    this.process.isDead = true;
  }

  /** After the time that a message takes on the network. */
  #soon(run: () => void): void {
    const { loop, dice } = this.#world;
    loop.after(dice.between(1, 4), this.process, run);
  }
}
