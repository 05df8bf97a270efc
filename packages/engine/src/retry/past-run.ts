import type { JsonObject, Plan } from '@belay/workflow-model';
import { advance } from '../advance.ts';
import type { CallProgress } from '../calls/call-progress.ts';
import type { Command } from '../commands.ts';
import type { RunEvent } from '../events.ts';
import type { RunRecord, StepEnd } from '../records.ts';
import { initialState, type RunState } from '../state.ts';

import { callDigest, waitDigest } from './recall.ts';

/** One step of a run that has ended. Moments count the run's records, so they order what happened. */
export interface PastStep {
  readonly id: string;
  readonly path: string;
  readonly startedAt: number;
  endedAt?: number;
  end?: StepEnd;
  /** Set for calls and waits. */
  digest?: string;
  /** What it calls. A wait calls nothing. */
  calls?: string;
  /** The round of the latest intent. */
  round?: number;
  /** The server, if the call went over the run's own connection. */
  connection?: string | undefined;
}

/** Replays a run to learn what its history does not show: which calls were sent, and with exactly what. */
export class PastRun {
  readonly id: string;
  readonly steps = new Map<string, PastStep>();
  readonly #plan: Plan;
  #state: RunState;
  #moment = 0;

  constructor(id: string, plan: Plan, input: JsonObject) {
    this.id = id;
    this.#plan = plan;
    this.#state = initialState(input);
  }

  replay(event: RunEvent): void {
    const { state, records, commands } = advance(this.#plan, this.#state, event);
    this.#state = state;
    for (const record of records) this.#note(record);
    for (const command of commands) this.#watch(command, event);
  }

  #note(record: RunRecord): void {
    if (record.type === 'run_status') return;
    const { id, path } = record;
    const step = this.steps.get(path) ?? { id, path, startedAt: ++this.#moment };
    this.steps.set(path, step);
    if (record.type === 'step_started' && record.target) step.calls = record.target.kind;
    if (record.type === 'step_ended') Object.assign(step, { end: record, endedAt: ++this.#moment });
    if (record.type === 'item_opened' && !step.calls) step.digest = waitDigest(record);
    // The frame has the arguments as the workflow worked them out, before any approver's edit.
    const progress = record.type === 'step_started' ? this.#state.frames.get(path)?.progress : undefined;
    if (progress && isCall(progress)) step.digest = callDigest(progress.target, progress.arguments);
  }

  #watch(command: Command, cause: RunEvent): void {
    const step = 'path' in command ? this.steps.get(command.path) : undefined;
    if (step && command.type === 'send_call') step.round = command.round;
    if (step && command.type === 'send_call' && cause.type === 'call_prepared')
      step.connection = cause.policy.connection;
    if (step && command.type === 'set_timer' && !step.calls) step.digest ??= waitDigest(undefined);
  }
}

function isCall(progress: object): progress is CallProgress {
  return 'target' in progress;
}
