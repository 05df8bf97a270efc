import type { CallOutcome } from '@belay/engine';
import type { JsonObject } from '@belay/workflow-model';
import { ERROR, INTERRUPTED, NOT_SENT, REFUSED, TIMED_OUT } from '../../../../packages/engine/test/outcomes.ts';
import type { Dice } from '../../../../packages/engine/test/simulation/dice.ts';
import { TOOLS, type Tool } from '../../../../packages/engine/test/simulation/tools.ts';

export interface Arrival {
  readonly tool: Tool;
  readonly path: string;
  readonly ticket: string;
  readonly key: string;
  readonly arguments: JsonObject;
  /** How many of the run's events were committed when the call arrived. */
  readonly committed: number;
  /** Whether the database still took the sender for the run's holder. */
  readonly hadLease: boolean;
}

export type Server = Pick<ToolServer, keyof ToolServer>;

export class ToolServer {
  readonly tools = TOOLS;
  /** How preparing a call may fail. */
  readonly failuresToPrepare: readonly CallOutcome[] = [NOT_SENT, NOT_SENT, REFUSED];
  readonly arrivals: Arrival[] = [];
  readonly #dice: Dice;

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  /** Returns what the caller will learn if it lives to, and when. Some calls outlast a lease, or a cancel's deadline. */
  receive(call: Arrival): { outcome: CallOutcome; afterMs: number } {
    const dice = this.#dice;
    const outcome: CallOutcome = dice.chance(0.65)
      ? { kind: 'result', value: { again: dice.chance(0.4), serial: this.arrivals.length } }
      : dice.pick([ERROR, NOT_SENT, TIMED_OUT, INTERRUPTED]);
    const lostOnTheWay = outcome === NOT_SENT || (outcome === INTERRUPTED && dice.chance(0.3));
    if (!lostOnTheWay) this.arrivals.push(call);
    return { outcome, afterMs: dice.between(1, dice.chance(0.15) ? 8000 : 15) };
  }
}
