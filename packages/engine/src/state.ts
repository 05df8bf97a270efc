import type { Json, JsonObject, Launch } from '@belay/workflow-model';
import { List, Map } from 'immutable';
import type { RunLimits, Usage } from './events.ts';
import type { EarlierStep, Origin } from './retry/earlier-step.ts';
import type { DoubtfulCall, Duty } from './undo/duty.ts';

/**
 * Raise this when a run may hold a plan, an event or a state that the release before cannot read. A worker takes the
 * runs of its own version and of earlier ones, so recorded events must give the same state in every later version.
 */
export const SEMANTICS_VERSION = 3;

export const RUN_STATUSES = ['queued', 'running', 'waiting', 'cancelling', 'completed', 'failed', 'cancelled'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export function hasEnded(status: RunStatus): boolean {
  return status === 'completed' || status === 'failed' || status === 'cancelled';
}

export interface Failure {
  readonly code: string;
  readonly message: string;
  readonly step: string | null;
  /** The call may have had its effect. */
  readonly outcome?: 'unknown';
}

export interface UnsettledCall {
  /** For a reconciled call: its tool's name. Null for a task, whose effect no probe can rule out. */
  readonly sentAs?: string | null;
  readonly path: string;
  /** The activation whose idempotency key a repeat of the call should use. Null if a repeat needs a new key. */
  readonly origin: Origin | null;
}

/** Whether the failure means that the call was made, but its result was too large or not valid. */
export function isResultLost({ code }: Pick<Failure, 'code'>): boolean {
  return code === 'limit_exceeded' || code === 'invalid_result';
}

/**
 * A jump out of the enclosing blocks, to the flow node that handles its label. It is passed from child to parent like a
 * failure, but no error handler sees it.
 */
export interface Jump {
  readonly label: string;
}

export type Outcome =
  { readonly ok: true; readonly value: Json } | { readonly ok: false; readonly failure: Failure | Jump };

export interface Ending {
  readonly status: 'completed' | 'failed' | 'cancelled';
  readonly output: Json;
  readonly error: Failure | null;
}

export type Variables = Map<string, Json>;

/** One activation of a block, from its start to its end. */
export interface Frame<Progress = object | null> {
  readonly path: string;
  /** Null for the root, and for an aborted call that has outlived its parent. */
  readonly parent: string | null;
  /** Which of its parent's nodes or rounds it is. */
  readonly slot: number;
  /** The block's place in `listBlocks`. */
  readonly block: number;
  /**
   * With `item_handoff`, the frame does not run `block` itself. It runs the call that hands that block's open work item
   * to an agent, which is in no plan. With `probe`, it runs the call that asks whether that block's call had its
   * effect. With `undo` and `settle`, it carries out a `duty` that the block's call has left. With `start`, it holds
   * the run for a policy. `blockOf` gives the right block in each case.
   */
  readonly role?: 'item_handoff' | 'probe' | 'undo' | 'settle' | 'start' | undefined;
  readonly duty?: Duty;
  /** Its number in the run's history, if it is shown there. */
  readonly step?: number | undefined;
  /** Variables that exist only inside it. */
  readonly locals?: Variables | undefined;
  /** Only on a concurrent branch: the variables that it has assigned. Its siblings do not see them. */
  readonly writes?: Variables | undefined;
  readonly usage?: Usage | undefined;
  readonly reused?: true;
  readonly reconciled?: true;
  /** The event that it has taken. */
  readonly eventNumber?: number;
  /** On a flow that has a thread, or waits for one. */
  readonly thread?: ThreadHold;
  /** How many permits it holds. */
  readonly permits?: number;
  /** On a graph that has permits: how many are held, and the paths of the frames that wait for one. */
  readonly permitsOut?: number;
  readonly permitQueue?: List<string>;
  readonly wakeAt?: number | undefined;
  /** The open work item that it waits for. */
  readonly item?: number | undefined;
  /**
   * The latest handoff of its work item to an agent. `path` is the frame that calls the agent, `by` is the name under
   * which the agent's answer is recorded, and `answer` is that answer once it has come.
   */
  readonly handoff?: {
    readonly count: number;
    readonly operation: string;
    readonly path?: string | undefined;
    readonly by: string;
    readonly answer?: { readonly output: Json } | undefined;
  };
  /**
   * It waits for something that will end without a person: a call, or a sleep. A run with no such frame has the status
   * `waiting`.
   */
  readonly working?: boolean | undefined;
  /** The block's own state, null until it is entered. Only its top-level fields may be persistent collections. */
  readonly progress: Progress;
}

export interface ThreadHold {
  /** The number of the `thread` block that asked for it. */
  readonly block: number;
  /** What the flow adds to the thread. It is set as the flow ends. */
  readonly entry?: Json;
}

/** Persistent collections make each event cost the same however large the run, and leave earlier states intact. */
export interface RunState {
  readonly status: RunStatus;
  /** The version that recorded the latest events. */
  readonly semantics: number;
  readonly input: JsonObject;
  readonly launch?: Launch | undefined;
  readonly limits: RunLimits;
  readonly variables: Variables;
  readonly frames: Map<string, Frame>;
  /** Paths of the frames that have something to do, in order. */
  readonly agenda: List<string>;
  readonly deadline: number | null;
  /** Set once the result is decided. The run ends when its aborted calls have, and its duties are done. */
  readonly ending: Ending | null;
  readonly working: number;
  readonly activations: number;
  readonly steps: number;
  readonly items: number;
  readonly bytes: number;
  readonly usage: Usage | null;
  /** In a retry: the steps of earlier runs that no call has matched yet, by `keyOf`. */
  readonly earlier: Map<string, EarlierStep>;
  /**
   * In a retry: for each digest, the keys in `earlier` of the calls that had an effect. It finds a call whose step has
   * moved.
   */
  readonly earlierEffects: Map<string, readonly string[]>;
  /**
   * The servers to which this run has a connection of its own. `opened` means that it has called the server.
   * `inherited` means that it is a retry and has reused a call to it, so a new connection would lack what that call set
   * up.
   */
  readonly connections: Map<string, 'opened' | 'inherited'>;
  /** By digest, the calls whose steps ended with no result though they may have had their effect. */
  readonly unsettled: Map<string, UnsettledCall>;
  /** By digest, the child runs that a model asked for, that have failed and that no later call has retried. */
  readonly failedChildren?: Map<string, readonly Origin[]>;
  /** When the run's quarantine began, or null if it is not in one. */
  readonly quarantine: number | null;
  /** The events that the run has taken, and for each name and key the number up to which it has read. */
  readonly events?: Map<string, number>;
  /** What must be undone if the run does not complete, oldest first. Absent until a call starts that can be undone. */
  readonly duties?: List<Duty>;
  /** By path, the calls that can be undone and whose steps ended with no result. One may still come. */
  readonly doubtful?: Map<string, DoubtfulCall>;
  /** Set once undoing has begun. `left` counts the undos that are under way, have failed or were stopped. */
  readonly undone?: { readonly left: number };
  /** A cancel has asked for nothing more to be undone. */
  readonly skipsUndo?: true;
}

export function isUndoing({ ending, skipsUndo }: RunState): boolean {
  return ending !== null && ending.status !== 'completed' && !skipsUndo;
}

export function initialState(input: JsonObject): RunState {
  return {
    status: 'queued',
    semantics: 1,
    input,
    limits: { activations: 0, valueBytes: 0, runBytes: 0, cancelGraceMs: 0 },
    variables: Map(),
    frames: Map(),
    agenda: List(),
    deadline: null,
    ending: null,
    working: 0,
    activations: 0,
    steps: 0,
    items: 0,
    bytes: 0,
    usage: null,
    earlier: Map(),
    earlierEffects: Map(),
    connections: Map(),
    unsettled: Map(),
    quarantine: null,
  };
}

/**
 * The frames, sorted by path. A persistent map's order depends on how it was built, and a run restored from a snapshot
 * must behave like one that was replayed.
 */
export function framesInOrder(state: RunState): Frame[] {
  return [...state.frames.values()].toSorted((a, b) => (a.path < b.path ? -1 : 1));
}
