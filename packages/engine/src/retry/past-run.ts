import type { Json, JsonObject, Plan } from '@belay/workflow-model';
import { advance } from '../advance.ts';
import type { CallProgress } from '../calls/call-progress.ts';
import type { Command } from '../commands.ts';
import type { CallOutcome, RunEvent } from '../events.ts';
import type { RunRecord, StepEnd } from '../records.ts';
import { initialState, type RunState } from '../state.ts';
import { lacksProof } from '../version-1.ts';
import type { EarlierStep, Origin } from './earlier-step.ts';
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
  /** The arguments that an approver gave it. */
  edited?: Json;
  /** It gave a value, which its schema may have refused. */
  hasValue?: boolean;
  /** An A2A agent took it on as a task. */
  hadTask?: boolean;
  /** An attempt's outcome was unknown. Someone's choice to send it again held for this run only. */
  wasInDoubt?: boolean;
  /** What it was told, as it started, that an earlier run had done. */
  warnedOf?: EarlierStep['effect'];
  /** The earlier activation whose key it kept, or whose child it retried. */
  origin?: Origin | undefined;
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
    if (event.type === 'call_ended' && event.ticket !== null) this.#noteOutcome(event.path, event.outcome);
    const { state, records, commands } = advance(this.#plan, this.#state, event);
    this.#state = state;
    for (const record of records) this.#note(record, event);
    for (const command of commands) this.#watch(command, event);
  }

  #noteOutcome(path: string, outcome: CallOutcome): void {
    const step = this.steps.get(path);
    if (step && outcome.kind === 'pending') step.hadTask = true;
    const isFailure = outcome.kind === 'error' || outcome.kind === 'not_sent';
    if (step && isFailure && this.#state.semantics === 1 && lacksProof({ code: 'not_sent', ...outcome }))
      step.wasInDoubt = true;
  }

  #note(record: RunRecord, cause: RunEvent): void {
    if (record.type === 'run_status') return;
    const { id, path } = record;
    const step = this.steps.get(path) ?? { id, path, startedAt: ++this.#moment };
    this.steps.set(path, step);
    if (record.type === 'step_started' && record.target) step.calls = record.target.kind;
    if (record.type === 'step_edited') step.edited = record.input;
    if (record.type === 'step_ended')
      Object.assign(step, { end: record, endedAt: ++this.#moment, hasValue: hasValue(record, cause) });
    if (record.type === 'item_opened' && !step.calls) step.digest = waitDigest(record);
    if (record.type === 'item_opened' && record.kind === 'unknown_outcome' && step.round !== undefined)
      step.wasInDoubt = true;
    // The frame has the arguments as the workflow worked them out, before any approver's edit.
    const progress = record.type === 'step_started' ? this.#state.frames.get(path)?.progress : undefined;
    if (!progress || !isCall(progress)) return;
    step.digest = callDigest(progress.target, progress.arguments);
    step.origin = progress.origin ?? undefined;
    if (progress.doubt !== null) step.warnedOf = 'unknown';
    if (progress.madeBefore !== undefined) step.warnedOf = 'made';
  }

  #watch(command: Command, cause: RunEvent): void {
    if (command.type === 'post_call') return this.#watch(command.send, cause);
    const step = 'path' in command ? this.steps.get(command.path) : undefined;
    if (step && command.type === 'send_call') Object.assign(step, { round: command.round, origin: command.origin });
    if (step && command.type === 'send_call' && cause.type === 'call_prepared')
      step.connection = cause.policy.connection;
    if (step && command.type === 'set_timer' && !step.calls) step.digest ??= waitDigest(undefined);
  }
}

/** A child or a server may fail with the very code that a step's own schema gives. */
function hasValue({ status, error }: StepEnd, cause: RunEvent): boolean {
  const isFromOutside = 'outcome' in cause && cause.outcome.kind !== 'result';
  return status === 'completed' || (error?.code === 'invalid_output' && !isFromOutside);
}

function isCall(progress: object): progress is CallProgress {
  return 'target' in progress;
}
