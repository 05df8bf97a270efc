import { hasEnded, outstanding, type RunState } from '@belay/engine';
import type { Plan } from '@belay/workflow-model';
import type { Release } from '../ports/journal-store.ts';
import type { HeldConnections } from './held-connections.ts';
import type { Timers } from './timers.ts';

/** A run stays with its worker for a timer this near, rather than pay for parking and waking. */
const HOLD_MS = 300;
/** How long a run may keep its place while others wait for one. */
const FAIR_SHARE_MS = 5000;

/** Decides when a worker gives a run up. */
export class Tenure {
  readonly #plan: Plan;
  readonly #hasFamily: boolean;
  readonly #isContended: () => boolean;
  readonly #connections: HeldConnections;
  readonly #heldSince = performance.now();
  #leaving = false;

  constructor(plan: Plan, hasFamily: boolean, connections: HeldConnections, isContended: () => boolean) {
    this.#connections = connections;
    this.#hasFamily = hasFamily;
    this.#plan = plan;
    this.#isContended = isContended;
  }

  leave(): void {
    this.#leaving = true;
  }

  /** A share ends only between calls: leaving during a slow one would idle the run's other branches and free no place. */
  mayGoOn(callsUnderWay: number): boolean {
    if (callsUnderWay === 0 && !this.#connections.holdsAny && this.#isContended())
      this.#leaving ||= performance.now() - this.#heldSince > FAIR_SHARE_MS;
    return !this.#leaving;
  }

  /** How the next commit gives the run up, if it does. */
  release(state: RunState, isBusy: boolean, timers: Timers): Release | null {
    const { status, ending } = state;
    if (ending && hasEnded(status)) {
      return {
        kind: 'end',
        output: JSON.stringify(ending.output),
        error: JSON.stringify(ending.error),
        hasAfterword: this.#hasFamily,
      };
    }
    // A run's own connections live in this worker, so it stays while it waits.
    if (isBusy || (this.#connections.holdsAny && !this.#leaving)) return null;
    const wakeInMs = timers.msUntilNext();
    if (this.mayGoOn(0)) return wakeInMs !== null && wakeInMs < HOLD_MS ? null : { kind: 'park', wakeInMs };
    const hasWorkLeft = outstanding(this.#plan, state).commands.some(
      ({ type }) => type === 'prepare_call' || type === 'continue',
    );
    return { kind: 'park', wakeInMs: hasWorkLeft ? 0 : wakeInMs };
  }
}
