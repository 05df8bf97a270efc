import { BelayError, didYouMean, type Json, type JsonObject, type Plan } from '@belay/workflow-model';
import { advance } from '../advance.ts';
import { THREAD_DIGEST } from '../blocks/thread.ts';
import type { CallState } from '../calls/call-state.ts';
import type { Command } from '../commands.ts';
import type { CallOutcome, RunEvent } from '../events.ts';
import { PROBE_SUFFIX } from '../plan-index.ts';
import type { RunRecord, StepEnd } from '../records.ts';
import { initialState, type RunState } from '../state.ts';
import type { Duty, Handover } from '../undo/duty.ts';
import { handOver } from '../undo/undoing.ts';
import { lacksProof } from '../version-1.ts';
import { waitDigest } from './apply-reuse.ts';
import { type ChildFacts, callDigest, digestOf, type EarlierStep, type Origin } from './earlier-step.ts';

/**
 * One step of a run that has ended. `startedAt` and `endedAt` are not times: they count starts and ends, and so give
 * their order.
 */
export interface ReplayedStep {
  readonly id: string;
  readonly path: string;
  readonly startedAt: number;
  endedAt?: number;
  end?: StepEnd;
  /** Set for calls and waits. */
  digest?: string;
  /** The kind of the call's target. A wait has none. */
  calls?: string;
  /** The arguments that an approver gave it. */
  edited?: Json;
  /** It gave a value, which its schema may have refused. */
  hasValue?: boolean;
  /** An A2A agent took it on as a task. */
  hadTask?: boolean;
  /**
   * One of its attempts had an unknown outcome. That still counts if someone then chose to send it again, since they
   * chose only for that run.
   */
  hadUnknownOutcome?: boolean;
  /** The effect that an earlier run's matching call was known to have had when this step started. */
  earlierEffect?: EarlierStep['effect'];
  /** The earlier activation whose key it kept, or whose child it retried. */
  origin?: Origin | undefined;
  /** The round in which it was last sent. Undefined if it was never sent. */
  round?: number;
  /** The server, if the call went over the run's own connection. */
  connection?: string | undefined;
  isUndoable?: boolean;
  child?: ChildFacts;
  eventKey?: string | null;
  /** For an undo: its duty. */
  duty?: Duty;
}

/** Replays a run to learn what its history does not show: which calls were sent, and with exactly what. */
export class ReplayedRun {
  readonly id: string;
  readonly steps = new Map<string, ReplayedStep>();
  /** The steps that undid or settled others. A retry never reaches them. */
  readonly undos = new Map<string, ReplayedStep>();
  readonly #plan: Plan;
  #state: RunState;
  #moment = 0;

  constructor(id: string, plan: Plan, input: JsonObject) {
    this.id = id;
    this.#plan = plan;
    this.#state = initialState(input);
  }

  get input(): JsonObject {
    return this.#state.input;
  }

  /** What is left to undo. */
  get handover(): Handover {
    return handOver(this.id, this.#state);
  }

  replay(event: RunEvent): void {
    if (event.type === 'call_ended' && event.ticket !== null) this.#noteOutcome(event.path, event.outcome);
    const { state, records, commands } = advance(this.#plan, this.#state, event);
    this.#state = state;
    for (const record of records) this.#note(record, event);
    for (const command of commands) this.#watch(command, event);
  }

  #stepAt(path: string): ReplayedStep | undefined {
    return this.steps.get(path) ?? this.undos.get(path);
  }

  #noteOutcome(path: string, outcome: CallOutcome): void {
    const step = this.#stepAt(path);
    if (step && outcome.kind === 'pending') step.hadTask = true;
    const isFailure = outcome.kind === 'error' || outcome.kind === 'not_sent';
    if (step && isFailure && this.#state.semantics === 1 && lacksProof({ code: 'not_sent', ...outcome }))
      step.hadUnknownOutcome = true;
  }

  #note(record: RunRecord, cause: RunEvent): void {
    if (record.type === 'run_status' || record.type === 'step_undone') return;
    const { id, path } = record;
    // What a probe said held only at that time, so a retry reuses none.
    if (id.endsWith(PROBE_SUFFIX) && /(^|\/)probe(#\d+)?$/.test(path)) return;
    const step = this.#stepAt(path) ?? { id, path, startedAt: ++this.#moment };
    const duty = step.duty ?? this.#state.frames.get(path)?.duty;
    if (duty) step.duty = duty;
    (duty ? this.undos : this.steps).set(path, step);
    if (record.type === 'step_started' && record.event) step.eventKey = record.event.key;
    if (record.type === 'step_ended' && cause.type === 'remote_ended' && cause.path === path) {
      const { compensation, isKeyed, joined } = cause.outcome;
      if (compensation ?? isKeyed ?? joined) step.child = { compensation, isKeyed, joined };
    }
    if (record.type === 'step_started' && record.target) step.calls = record.target.kind;
    if (record.type === 'step_started' && record.event) step.digest = digestOf(record.event);
    if (record.type === 'step_edited') step.edited = record.input;
    if (record.type === 'step_ended')
      Object.assign(step, { end: record, endedAt: ++this.#moment, hasValue: hasValue(record, cause) });
    if (record.type === 'item_opened' && !step.calls) step.digest = waitDigest(record);
    if (record.type === 'item_opened' && record.kind === 'unknown_outcome' && step.round !== undefined)
      step.hadUnknownOutcome = true;
    // The frame has the arguments as the workflow worked them out, before any approver's edit.
    const progress = record.type === 'step_started' ? this.#state.frames.get(path)?.progress : undefined;
    if (!progress || !isCall(progress)) return;
    step.digest = callDigest(progress.target, progress.arguments);
    step.origin = progress.origin ?? undefined;
    step.isUndoable = progress.undoable !== undefined;
    if (progress.doubt !== null) step.earlierEffect = 'unknown';
    if (progress.madeBefore !== undefined) step.earlierEffect = 'made';
  }

  #watch(command: Command, cause: RunEvent): void {
    if (command.type === 'post_call') return this.#watch(command.send, cause);
    const step = 'path' in command ? this.#stepAt(command.path) : undefined;
    if (step && command.type === 'send_call') Object.assign(step, { round: command.round, origin: command.origin });
    if (step && command.type === 'send_call' && cause.type === 'call_prepared')
      step.connection = cause.policy.connection;
    if (step && command.type === 'take_thread') step.digest = THREAD_DIGEST;
    if (step && command.type === 'set_timer' && !step.calls) step.digest ??= waitDigest(undefined);
  }
}

/**
 * Whether the step gave a value, even one that its schema refused. A child or a server can also fail with
 * `invalid_output`, and then there is no value.
 */
function hasValue({ status, error }: StepEnd, cause: RunEvent): boolean {
  const isFromOutside = 'outcome' in cause && cause.outcome.kind !== 'result';
  return status === 'completed' || (error?.code === 'invalid_output' && !isFromOutside);
}

function isCall(progress: object): progress is CallState {
  return 'target' in progress;
}

export function isInside({ path }: ReplayedStep, outer: ReplayedStep): boolean {
  return path.startsWith(`${outer.path}/`) || path.startsWith(`${outer.path}[`);
}

/**
 * The step that `from_step` names. If an id ran several times, it names its only unfinished visit, and otherwise a path
 * is needed. Matching every visit would let one request confirm a whole loop of calls.
 */
export function findStep(steps: readonly ReplayedStep[], wanted: string): ReplayedStep {
  const visits: ReplayedStep[] = [];
  const open = new Set<string>();
  for (const step of steps.filter(({ id }) => id === wanted)) {
    const isPart = [...step.path.matchAll(/[/[]/g)].some(({ index }) => open.has(step.path.slice(0, index)));
    if (!isPart) visits.push(step);
    open.add(step.path);
  }
  const unfinished = visits.filter(({ end }) => end?.status !== 'completed');
  const [found, second] = unfinished.length === 1 ? unfinished : visits;
  const exact = steps.find(({ path }) => path === wanted);
  if (found && !second) return found;
  if (exact) return exact;
  if (found && second) {
    throw new BelayError(
      'invalid_request',
      `The step ${JSON.stringify(wanted)} ran ${visits.length} times. Name one by its path, such as ${JSON.stringify(found.path)}.`,
    );
  }
  const hint = didYouMean(wanted, new Set(steps.map(({ id }) => id)));
  throw new BelayError(
    'invalid_request',
    `The run did not get to a step ${JSON.stringify(wanted)}. ${hint ?? ''}`.trim(),
  );
}
