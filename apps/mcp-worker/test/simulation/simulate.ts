import type { ItemRequest } from '@belay/engine';
import { type LiveEvent, type OpenedItem, Signals } from '@belay/runtime';
import { isJsonObject, type Json, type Plan } from '@belay/workflow-model';
import { Dice } from '../../../../packages/engine/test/simulation/dice.ts';
import { type Boundary, CRASHES, type Crash, type Fault } from './crashes.ts';
import { EventLoop } from './event-loop.ts';
import { type Journal, MemoryStore, RUN } from './memory-store.ts';
import { type Arrival, type Server, ToolServer } from './tool-server.ts';
import { type HeardOutcome, LEASE_MS, WorkerProcess, type World } from './worker-process.ts';

const MOST_TASKS = 50_000;
const SWEEP_EVERY_MS = 250;

export interface Story {
  readonly plan: Plan;
  readonly journal: Journal;
  readonly arrivals: readonly Arrival[];
  /** Those that the workers passed, in order. */
  readonly boundaries: readonly Boundary[];
  readonly crashes: readonly { readonly boundary: Boundary; readonly fault: Fault }[];
  /** The outcomes that reached workers that were still alive at the end. */
  readonly heardBySurvivors: readonly HeardOutcome[];
  /** How many drivers those workers had yet to finish, once nothing was left to happen. */
  readonly driversLeft: number;
  readonly errorsLogged: readonly string[];
  readonly wokeAfterTakeover: boolean;
}

/** Plays a run to its end. Up to the crash, a seed always tells the same story; after it, more crashes may follow. */
export async function simulate(plan: Plan, seed: number, crash?: Crash, server?: Server): Promise<Story> {
  const loop = new EventLoop();
  const uninstall = loop.install();
  try {
    return await new Simulation(plan, new Dice(`world ${seed}`), loop, crash, server).play();
  } finally {
    uninstall();
  }
}

/** All that surrounds the workers: the database, the scheduler, a queue and a bus that lose messages, and a person. */
class Simulation implements World {
  readonly store = new MemoryStore((item) => this.#answerLater(item));
  readonly queue = { add: () => Promise.resolve(this.#wakeSomeWorker()) };
  readonly bus = { publish: (events: readonly LiveEvent[]) => this.#passOn(events) };
  readonly server: Server;
  readonly #workers: WorkerProcess[] = [];
  readonly #boundaries: Boundary[] = [];
  readonly #crashes: Story['crashes'][number][] = [];
  readonly #plannedCrash: Crash | undefined;
  /** How many boundaries pass before the person decides to cancel, or -1. */
  readonly #cancelAfter: number;
  /** The person's way to the run. */
  readonly #signals: Signals;

  constructor(
    readonly plan: Plan,
    readonly dice: Dice,
    readonly loop: EventLoop,
    crash: Crash | undefined,
    server: Server | undefined,
  ) {
    const journal = { signal: (_run, event, closing) => Promise.resolve(this.store.signal(event, closing)) };
    this.server = server ?? new ToolServer(dice);
    this.#plannedCrash = crash;
    this.#cancelAfter = dice.chance(0.2) ? dice.between(0, 15) : -1;
    this.#signals = new Signals(journal, this.queue, this.bus, console);
  }

  async play(): Promise<Story> {
    const { plan, loop, store } = this;
    setInterval(() => store.sweep().length > 0 && this.#wakeSomeWorker(), SWEEP_EVERY_MS);
    this.#signals.wakeNew(RUN);
    await this.#runToEnd();
    // A worker that wakes after the run's end may learn of it only from its next heartbeat.
    loop.after(LEASE_MS / 3, loop.outside, () => undefined);
    await this.#runToEnd();
    const survivors = this.#workers.filter(({ process }) => !process.isDead);
    return {
      plan,
      journal: store.journal,
      arrivals: this.server.arrivals,
      boundaries: this.#boundaries,
      crashes: this.#crashes,
      heardBySurvivors: survivors.flatMap(({ heard }) => heard),
      driversLeft: survivors.reduce((sum, { drivers }) => sum + drivers, 0),
      errorsLogged: this.#workers.flatMap(({ errorsLogged }) => errorsLogged),
      wokeAfterTakeover: this.#workers.some(({ wokeAfterTakeover }) => wokeAfterTakeover),
    };
  }

  faultAt(boundary: Boundary): Fault | undefined {
    const { dice } = this;
    const passed = this.#boundaries.push(boundary) - 1;
    if (passed === this.#cancelAfter) this.#personActs(() => this.#signals.cancel(RUN, 'ada'));
    const planned = passed === this.#plannedCrash?.after ? this.#plannedCrash.fault : undefined;
    const fault =
      planned ?? (this.#crashes.length > 0 && dice.chance(0.025) ? dice.pick(CRASHES[boundary]) : undefined);
    if (fault) this.#crashes.push({ boundary, fault });
    return fault;
  }

  /** Goes on past the run's end, to see what paused workers do when they wake. */
  async #runToEnd(): Promise<void> {
    const { loop, store } = this;
    for (let tasks = 0; !store.hasEnded || !loop.isIdle; tasks++) {
      if (tasks === MOST_TASKS) throw new Error('The run does not end.');
      if (store.waitsForSignal && loop.isIdle)
        throw new Error('The run is stuck: it has not ended, and waits for nothing.');
      await loop.runNext();
    }
  }

  #wakeSomeWorker(): void {
    const { dice } = this;
    if (dice.chance(0.05)) return;
    const listening = this.#workers.filter(({ takesWakes }) => takesWakes);
    if (listening.length === 0 || (listening.length === 1 && dice.chance(0.2))) {
      const started = new WorkerProcess(this);
      this.#workers.push(started);
      listening.push(started);
    }
    dice.pick(listening).wake();
  }

  #passOn(events: readonly LiveEvent[]): void {
    if (!events.some(({ type }) => type === 'signalled') || this.dice.chance(0.2)) return;
    for (const worker of this.#workers) worker.hintAtSignal();
  }

  #answerLater({ id, number: item, kind, request }: OpenedItem): void {
    this.#personActs(() => {
      const { path, data } = JSON.parse(request);
      const output = answerTo({ kind, data }, this.dice);
      const event = { type: 'item_answered', path, item, output, by: 'ada', at: Date.now() } as const;
      return this.#signals.send(RUN, event, { id, status: 'completed', output: JSON.stringify(output), by: 'ada' });
    });
  }

  /** Either within the next few statements, or so slowly that timers and leases may run out first. */
  #personActs(act: () => Promise<unknown>): void {
    const { dice, loop } = this;
    loop.after(dice.between(0, dice.pick([20, 6000])), loop.outside, () => void act());
  }
}

function answerTo({ kind, data }: Pick<ItemRequest, 'kind' | 'data'>, dice: Dice): Json {
  if (kind === 'unknown_outcome') return { resolution: dice.pick(['retry', 'retry', 'result', 'fail']) };
  if (kind === 'input') return { again: dice.chance(0.4) };
  const approved = dice.chance(0.85);
  return isJsonObject(data) && dice.chance(0.3)
    ? { approved, arguments: { edited: dice.between(0, 999) } }
    : { approved };
}
