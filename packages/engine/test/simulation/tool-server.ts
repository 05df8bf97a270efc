import type { CallOptions, CallTarget, JsonObject } from '@belay/workflow-model';
import type { SendCall } from '../../src/commands.ts';
import type { CallOutcome, CallPolicy } from '../../src/events.ts';
import { ERROR, INTERRUPTED, NOT_SENT, TIMED_OUT } from '../outcomes.ts';
import type { Dice } from './dice.ts';

interface Tool {
  readonly step?: CallOptions;
  readonly policy?: CallPolicy;
  /** The truth that the engine is judged by. It is stated here, not worked out by the engine's own rule. */
  readonly repeatable?: true;
  readonly gated?: true;
}

export const TOOLS: Readonly<Record<string, Tool>> = {
  unannotated: {},
  unsafeBySettings: { policy: { repeatable: false, annotatedSafe: true }, step: { repeatable: true } },
  unsafeByStep: { policy: { annotatedSafe: true }, step: { repeatable: false } },
  safeBySettings: { policy: { repeatable: true }, repeatable: true },
  safeByAnnotation: { policy: { annotatedSafe: true }, repeatable: true },
  gatedByStep: { step: { requiresApproval: true }, gated: true },
  gatedBySettings: { policy: { requiresApproval: true }, gated: true },
  gatedAndSafe: { policy: { requiresApproval: true }, step: { repeatable: true }, repeatable: true, gated: true },
};

export interface Arrival {
  readonly tool: Tool;
  readonly path: string;
  readonly ticket: string;
  readonly arguments: JsonObject;
  /** How many of the run's events were committed when the call arrived. */
  readonly committed: number;
}

export class ToolServer {
  readonly arrivals: Arrival[] = [];
  readonly #dice: Dice;

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  /** Returns what the caller will learn, if it lives to. */
  receive(target: CallTarget, { path, ticket, arguments: values }: SendCall, committed: number): CallOutcome {
    const dice = this.#dice;
    const outcome: CallOutcome = dice.chance(0.65)
      ? { kind: 'result', value: { again: dice.chance(0.4), serial: this.arrivals.length } }
      : dice.pick([ERROR, NOT_SENT, TIMED_OUT, INTERRUPTED]);
    const lostOnTheWay = outcome === NOT_SENT || (outcome === INTERRUPTED && dice.chance(0.3));
    if (!lostOnTheWay) this.arrivals.push({ tool: TOOLS[target.tool]!, path, ticket, arguments: values, committed });
    return outcome;
  }
}
