import type { Json, JsonObject, Launch } from '@belay/workflow-model';
import { List, Map } from 'immutable';
import type { RunLimits, Usage } from './events.ts';
import type { EarlierStep, Origin } from './retry/earlier-step.ts';

/**
 * Raise this when a run may hold a plan, an event or a state that the release before cannot read. A worker takes the
 * runs of its own version and of earlier ones, so recorded events must give the same state in every later version.
 */
export const SEMANTICS_VERSION = 2;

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
  readonly path: string;
  /** Gives its idempotency key, under which a repeatable call may be made again. Null if that key is of no use. */
  readonly origin: Origin | null;
}

/** The call was made, and what it gave could not be kept. */
export function isResultLost({ code }: Pick<Failure, 'code'>): boolean {
  return code === 'limit_exceeded' || code === 'invalid_result';
}

/** A jump out of the enclosing blocks. It travels as a failure does, but is not one. */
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
   * to an agent, which is in no plan. `blockOf` gives the right block in both cases.
   */
  readonly role?: 'item_handoff';
  /** Its number in the run's history, if it is shown there. */
  readonly step?: number | undefined;
  /** Variables that exist only inside it. */
  readonly locals?: Variables | undefined;
  /** Present on a concurrent branch: what it has assigned, unseen by its siblings. */
  readonly writes?: Variables | undefined;
  readonly usage?: Usage | undefined;
  readonly reused?: true;
  /** How many permits it holds. */
  readonly permits?: number;
  /** On a graph that has permits: how many are held, and the paths of the frames that wait for one. */
  readonly permitsOut?: number;
  readonly permitQueue?: List<string>;
  readonly wakeAt?: number | undefined;
  /** The open work item that it waits for. */
  readonly item?: number | undefined;
  /** The latest handoff of its work item: the frame that makes it, whom its answer is by, and that answer. */
  readonly handoff?: {
    readonly count: number;
    readonly operation: string;
    readonly path?: string | undefined;
    readonly by: string;
    readonly answer?: { readonly output: Json } | undefined;
  };
  /** Something is under way for it that needs nobody: a call, or a sleep. */
  readonly working?: boolean | undefined;
  /** The block's own state, null until it is entered. Only its top-level fields may be persistent collections. */
  readonly progress: Progress;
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
  /** Set once the result is decided. The run ends when its aborted calls have. */
  readonly ending: Ending | null;
  readonly working: number;
  readonly activations: number;
  readonly steps: number;
  readonly items: number;
  readonly bytes: number;
  readonly usage: Usage | null;
  /** In a retry: by path, the earlier steps that no call has matched yet, and by digest the paths of those with effects. */
  readonly earlier: Map<string, EarlierStep>;
  readonly earlierEffects: Map<string, readonly string[]>;
  /** The servers that keep state for this run: it has called them, or as a retry has reused calls to them. */
  readonly connections: Map<string, 'opened' | 'inherited'>;
  /** By digest, the calls whose steps ended with no result though they may have had their effect. */
  readonly unsettled: Map<string, UnsettledCall>;
  /** When the quarantine that it is in began. */
  readonly quarantine: number | null;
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

/** A map's own order depends on its history, and a restored run must behave like one that was replayed. */
export function framesInOrder(state: RunState): Frame[] {
  return [...state.frames.values()].toSorted((a, b) => (a.path < b.path ? -1 : 1));
}
