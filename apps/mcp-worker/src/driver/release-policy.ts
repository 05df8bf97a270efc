import { type Command, hasEnded, outstanding, type RunState } from '@belay/engine';
import type { Release, RunConnections } from '@belay/runtime';
import type { Plan } from '@belay/workflow-model';
import type { RunMemory } from './run-memory.ts';
import type { RunSlots } from './run-slots.ts';

/** A run stays with its worker for a timer this near, rather than pay for parking and waking. */
const HOLD_MS = 300;
/** How long a run may keep its slot while others wait for one. */
const FAIR_SHARE_MS = 5000;

interface HeldRun {
  readonly plan: Plan;
  /** It has a parent or a queue, or may have children or followers. */
  readonly hasFamily: boolean;
  readonly timers: Timers;
  readonly connections: HeldConnections;
  readonly memory: RunMemory;
}

/**
 * Decides when a worker gives a run up: when it ends, when it has nothing to do but wait, when it has had its share of
 * a busy worker or of its memory, or when the worker stops.
 * A timer that is nearly due keeps it, and so does a connection of its own.
 */
export class ReleasePolicy {
  readonly #run: HeldRun;
  readonly #slots: RunSlots;
  readonly #heldSince = performance.now();
  #leaving = false;

  constructor(run: HeldRun, slots: RunSlots) {
    this.#run = run;
    this.#slots = slots;
  }

  leave(): void {
    this.#leaving = true;
  }

  /**
   * Whether the run may start more work here. A run that has had its share leaves only when it has no call under way:
   * during a slow call, leaving would hold up its other branches without freeing its slot.
   */
  mayGoOn(callsUnderWay: number): boolean {
    if (callsUnderWay === 0 && !this.#run.connections.holdsAny && this.#slots.isContended)
      this.#leaving ||= performance.now() - this.#heldSince > FAIR_SHARE_MS;
    this.#leaving ||= this.#run.memory.mustLeave;
    return !this.#leaving;
  }

  /** How the next commit gives the run up, or null if the worker keeps it. */
  release(state: RunState, isBusy: boolean): Release | null {
    const { plan, hasFamily, timers, connections } = this.#run;
    const { status, ending } = state;
    if (ending && hasEnded(status))
      return { kind: 'end', output: JSON.stringify(ending.output), error: JSON.stringify(ending.error), hasFamily };
    // A run's own connections live in this worker, so it stays while it waits.
    if (isBusy || (connections.holdsAny && !this.#leaving)) return null;
    const wakeInMs = timers.msUntilNext();
    if (this.mayGoOn(0)) return wakeInMs !== null && wakeInMs < HOLD_MS ? null : { kind: 'park', wakeInMs };
    const hasWorkLeft = outstanding(plan, state).commands.some(
      ({ type }) => type === 'prepare_call' || type === 'continue',
    );
    return { kind: 'park', wakeInMs: hasWorkLeft ? 0 : wakeInMs };
  }
}

export type Timer = Extract<Command, { type: 'set_timer' }>;

/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** A run's timers while a worker holds it. The earliest becomes its `due_at` when it parks. */
export class Timers {
  readonly #fire: (timer: Timer) => void;
  readonly #armed = new Map<string, { at: number; handle: NodeJS.Timeout }>();

  constructor(fire: (timer: Timer) => void) {
    this.#fire = fire;
  }

  set(timer: Timer): void {
    this.clear(timer.path);
    const handle = setTimeout(
      () => {
        if (Date.now() < timer.at) return this.set(timer);
        this.#armed.delete(timer.path);
        this.#fire(timer);
      },
      Math.min(Math.max(timer.at - Date.now(), 0), LONGEST_TIMEOUT_MS),
    );
    this.#armed.set(timer.path, { at: timer.at, handle });
  }

  clear(path: string): void {
    clearTimeout(this.#armed.get(path)?.handle);
    this.#armed.delete(path);
  }

  clearAll(): void {
    for (const path of this.#armed.keys()) this.clear(path);
  }

  msUntilNext(): number | null {
    let next = Number.POSITIVE_INFINITY;
    for (const { at } of this.#armed.values()) next = Math.min(next, at);
    return this.#armed.size === 0 ? null : Math.max(next - Date.now(), 0);
  }
}

/**
 * Tracks a run's connections to `per_run` servers. A connection closes when the run leaves its worker, so any that the
 * run's state names when a worker takes it has been lost. `onFirst` is called when the run first opens one here.
 */
export class HeldConnections implements RunConnections {
  readonly #before: RunState['connections'];
  readonly #onFirst: () => void;
  #known: RunState['connections'];
  #holdsAny = false;

  constructor({ connections }: RunState, onFirst: () => void) {
    this.#before = this.#known = connections;
    this.#onFirst = onFirst;
  }

  get holdsAny(): boolean {
    return this.#holdsAny;
  }

  follow({ connections }: RunState): void {
    if (connections === this.#known) return;
    this.#known = connections;
    if (this.#holdsAny) return;
    this.#holdsAny = connections.some((how, server) => how === 'opened' && !this.#before.has(server));
    if (this.#holdsAny) this.#onFirst();
  }

  whyLost(server: string): string | undefined {
    if (this.#known.get(server) === 'inherited')
      return 'This run is a retry that reuses calls to it, which were made on the connection of the earlier run.';
    return this.#before.has(server) ? 'The worker that held it died, was shut down or lost the run.' : undefined;
  }
}
