import type { ApprovalRule, Json, JsonObject, Launch, ReconcileRule, ThreadPosition } from '@belay/workflow-model';
import type { Approval } from './approval-rules.ts';
import type { ChildFacts, EarlierStep } from './retry/earlier-step.ts';
import type { Handover } from './undo/duty.ts';
import type { ItemKind } from './work-items.ts';

/** All that can happen to a run. The journal is a list of these, so their shapes are stored data. */
export type RunEvent = Signal & {
  /** Milliseconds since 1970. The engine has no other clock. */
  readonly at: number;
};

export type Signal =
  /** The first event of a run. In a retry, `earlier` lists the steps of earlier runs that it may reuse. */
  | {
      readonly type: 'started';
      /** The `SEMANTICS_VERSION` of its worker. Version 1 left it out. */
      readonly semantics?: number;
      readonly limits: RunLimits;
      readonly launch?: Launch;
      readonly earlier?: readonly EarlierStep[] | undefined;
      /** The run does not follow its plan. It undoes what a completed run of that plan did. */
      readonly undo?: Handover | undefined;
      /** A policy for `workflow:ID` applies, so the run first takes the step `policy:start`. */
      readonly isHeld?: true;
    }
  /** A worker of a later version has taken over a run that is under way. */
  | { readonly type: 'upgraded'; readonly semantics: number }
  /**
   * The database was restored or copied, so the run may have got further than its journal shows. `since` is when the
   * quarantine began, and identifies it.
   */
  | { readonly type: 'quarantined'; readonly since: number }
  | { readonly type: 'released'; readonly since: number; readonly by: string }
  /** The answer to a `continue` command: go on with the frames that are still on the agenda. */
  | { readonly type: 'continued' }
  /** The intent to send a call. Once this is committed, the call may have been made. */
  | { readonly type: 'call_prepared'; readonly path: string; readonly ticket: string; readonly policy: CallPolicy }
  /** `ticket` names the attempt; it is null when the call ended before it had an intent. */
  | {
      readonly type: 'call_ended';
      readonly path: string;
      readonly ticket: string | null;
      readonly outcome: CallOutcome;
      /** From a pool's worker, which alone can read the tool's annotations. */
      readonly annotatedSafe?: boolean | undefined;
    }
  /** The answer to `read_rule`. The rule is recorded, so that a change of settings cannot change the run's replay. */
  | {
      readonly type: 'rule_read';
      readonly path: string;
      readonly key: string;
      readonly rule?: ReconcileRule | undefined;
    }
  /** A `post_call` has been carried out. */
  | { readonly type: 'call_posted'; readonly path: string; readonly ticket: string; readonly version: number }
  /** Why a pooled call has not been made yet. */
  | { readonly type: 'call_held_up'; readonly path: string; readonly message: string }
  /** The other side asks something while it keeps the call open. */
  | { readonly type: 'call_asked'; readonly path: string; readonly ticket: string; readonly question: Question }
  /** An `accepted` call has ended. `round` tells it from what an earlier attempt started. */
  | { readonly type: 'remote_ended'; readonly path: string; readonly round: number; readonly outcome: RemoteOutcome }
  /**
   * An `accepted` call has started or stopped waiting for a person. These events may arrive out of order, and the one
   * with the highest version counts.
   */
  | {
      readonly type: 'remote_waiting';
      readonly path: string;
      readonly round: number;
      readonly waiting: boolean;
      readonly version: number;
    }
  | { readonly type: 'timer_fired'; readonly path: string }
  | {
      readonly type: 'item_answered';
      readonly path: string;
      readonly item: number;
      readonly output: Json;
      readonly by: string;
      /**
       * The answer holds a tool's arguments or result, and has not been checked, because the process that received it
       * could not get the tool's schema.
       */
      readonly unchecked?: true;
      /** Who has approved the item's present arguments, this answer included. An agent's answer has none. */
      readonly approvals?: readonly Approval[];
      /** The item needs more approvals. */
      readonly staysOpen?: true;
    }
  /** An open work item goes to an A2A agent. `request` is the arguments of that call. */
  | {
      readonly type: 'item_handed_off';
      readonly path: string;
      readonly item: number;
      readonly to: string;
      readonly request: JsonObject;
      readonly by: string;
      readonly operation: string;
    }
  /** An event has been stored that a step of the run may be waiting for. Hearing it twice does no harm. */
  | { readonly type: 'event_sent'; readonly name: string; readonly key: string | null }
  /** The answer to a `look_for_event`. */
  | {
      readonly type: 'event_looked_up';
      readonly path: string;
      readonly look: number;
      readonly found: FoundEvent | null;
    }
  /** The answer to a `take_thread`. */
  | { readonly type: 'thread_looked_up'; readonly path: string; readonly look: number; readonly answer: ThreadAnswer }
  /** A step has left the line in which this one waits for a thread. Hearing it twice does no harm. */
  | { readonly type: 'thread_moved'; readonly path: string }
  /** The answer to a `leave_thread`. */
  | { readonly type: 'thread_left'; readonly path: string }
  | { readonly type: 'cancel_requested'; readonly by: string; readonly compensate?: false }
  /** The run's last worker went away with calls in flight. */
  | { readonly type: 'worker_lost' };

/** Fixed when a run starts, so that a change of settings cannot change its replay. */
export interface RunLimits {
  readonly activations: number;
  /** The largest size of one value. `runBytes` is the largest size of all of a run's results together. */
  readonly valueBytes: number;
  readonly runBytes: number;
  /** How long aborted calls get to end before the run ends without them. */
  readonly cancelGraceMs: number;
}

export interface PoolRoute {
  readonly pool: string;
  readonly server: string;
  readonly tool: string;
}

/** What the operator's settings and the server say about a call. The engine combines it with the step's own options. */
export interface CallPolicy {
  /** What the settings say. Whether true or false, it overrules the step's option. */
  readonly repeatable?: boolean | undefined;
  /** A trusted annotation says read-only or idempotent. The step overrules it. */
  readonly annotatedSafe?: boolean | undefined;
  readonly requiresApproval?: boolean;
  /** What the settings' gates and policies ask of that approval, beyond one answer from anyone who may approve. */
  readonly approvals?: readonly ApprovalRule[];
  /** Set if a policy denies the call, or cannot be evaluated for it. */
  readonly denied?: { readonly policy: string; readonly message: string };
  /** The call is not sent from here, but posted for a worker of this pool to claim. */
  readonly via?: PoolRoute;
  /** The server, if the call goes over the run's own connection to it. */
  readonly connection?: string;
  /** For a service's method: the MCP server whose tool it is. */
  readonly server?: string;
  /** For a child run: its workflow has a `compensate`, or starts children that may have one. */
  readonly mayUndo?: true;
  /** The settings have a rule for reconciling it. The rule itself is read only if an outcome is unknown. */
  readonly reconciles?: true;
  /** For a method of an HTTP service: the first of the methods that make the same request, if there are several. */
  readonly sameAs?: { readonly server: string; readonly tool: string } | undefined;
  /** Set if the `typed` value of `prepare_call` does not fit the tool's schema. It says what is wrong. */
  readonly misfit?: string;
}

/** What a server asks in the middle of a call. It becomes a work item, by default an `input`. */
export interface Question {
  readonly kind?: ItemKind | undefined;
  readonly prompt: string;
  readonly schema: JsonObject;
  readonly data: Json;
}

/** Any outcome may have cost tokens. */
export type CallOutcome = CallEnd &
  ChildFacts & {
    readonly usage?: Usage | undefined;
    /** For a call through a toolset: the MCP server's `{result}` or `{error}`, as it came. The engine never reads it. */
    readonly whole?: JsonObject | undefined;
  };

type CallEnd =
  /** `remark` is what the tool said beside its value. It is shown on the step. */
  | { readonly kind: 'result'; readonly value: Json; readonly remark?: string | undefined }
  /** The tool's own answer was an error, or the request was refused. */
  | { readonly kind: 'error'; readonly code: string; readonly message: string }
  /** Certainly had no effect, and may work later: a refused connection, a failed start, an expired session. */
  | {
      readonly kind: 'not_sent';
      readonly message: string;
      readonly retryAfterMs?: number | undefined;
      /** From a pool's worker: the policies that ask for an approval, of which the call has not had all. */
      readonly approvals?: CallPolicy['approvals'];
      /** The call waits for this consent. That counts against no limit on attempts. */
      readonly consent?: MissingConsent | undefined;
      /**
       * For a list of models: the next attempt is sent with `state`. With `afterMs` it follows that soon, and counts
       * against no limit. `isTakeover` keeps the message on the step, as a warning.
       */
      readonly next?: { readonly state: Json; readonly afterMs?: number; readonly isTakeover?: boolean } | undefined;
    }
  /** Trying again cannot help: no such server or command, a missing variable, a result past the limit. */
  | {
      readonly kind: 'refused';
      readonly code: string;
      readonly message: string;
      readonly uncertain?: true;
      /** The run fails, whatever handles the step's errors. */
      readonly endsRun?: true;
      /** From a pool's worker: the policy that denies the call. */
      readonly policy?: string;
    }
  /** The other side wants an answer first. The call is then sent again with the answer and `state`, by any worker. */
  | { readonly kind: 'question'; readonly question: Question; readonly state: Json }
  /** A child run has started. It goes on even if this worker dies, and its end arrives as `remote_ended`. */
  | { readonly kind: 'accepted' }
  /**
   * An agent is working on it as a task. After `afterMs`, the call is sent again with `state`, which polls that task.
   */
  | { readonly kind: 'pending'; readonly state: Json; readonly afterMs: number }
  /** Sent, and not answered in time. */
  | { readonly kind: 'timed_out'; readonly message: string }
  /** Perhaps sent, with no proof of what became of it: a broken connection, an abort, a 5xx, a bridge's error. */
  | {
      readonly kind: 'interrupted';
      readonly message: string;
      /** A proxy said that the server behind it is away. */
      readonly isOutage?: true;
    };

/** An OAuth consent that a call lacks, in the run's namespace. */
export interface MissingConsent {
  /** The name of the server or service, or `a2a:NAME`. */
  readonly server: string;
  /** Whose consent it must be, as an id. Null unless the server is `per_user`. */
  readonly user: string | null;
  /** The grant's generation when it was found lacking, or 0 if there was none. A later consent has a higher one. */
  readonly generation: number;
}

export type RemoteOutcome = Extract<CallOutcome, { kind: 'result' | 'error' | 'refused' }>;

export interface Usage {
  readonly input_tokens: number;
  readonly output_tokens: number;
  /** Present only if the cost of every token above is known. */
  readonly cost?: number | undefined;
}

/** An event that was sent to the run's namespace, where events are numbered in order. */
export interface FoundEvent {
  readonly number: number;
  readonly key: string | null;
  readonly data: Json;
  readonly sentAt: number;
}

export type ThreadAnswer =
  /** `key` is what the step's entry will be stored under. */
  | { readonly kind: 'taken'; readonly thread: ThreadPosition & { readonly key: string } }
  | { readonly kind: 'waiting'; readonly heldBy: string; readonly isBehindOwnRun: boolean }
  | { readonly kind: 'deadlock'; readonly heldBy: string };
