import type {
  ApprovalRule,
  CallBlock,
  CallTarget,
  EnvSlot,
  Json,
  JsonObject,
  ReconcileRule,
} from '@belay/workflow-model';
import type { Approval } from '../approval-rules.ts';
import type { TypedValue } from '../commands.ts';
import type { CallPolicy, PoolRoute } from '../events.ts';
import type { Interpreter } from '../interpreter.ts';
import type { EarlierEnd, Origin } from '../retry/earlier-step.ts';
import type { Frame } from '../state.ts';
import type { Undoable } from '../undo/duty.ts';

export const UNTRIED = {
  phase: 'preparing',
  approved: false,
  attempt: 1,
  ticket: null,
  repeatable: false,
  doubt: null,
  errors: 0,
  unsent: 0,
  breaks: 0,
} as const;

export function isCallFrame(frame: Frame): frame is Frame<CallState> {
  return frame.progress !== null && 'target' in frame.progress;
}

/** A call's frame with all that is needed to move it on. */
export interface Call {
  readonly interpreter: Interpreter;
  readonly block: CallBlock;
  readonly frame: Frame;
  readonly progress: CallState;
}

/** The state of a call, which its frame holds as `progress`. Snapshots store these field names. */
export interface CallState {
  readonly phase:
    | 'approval'
    | 'authorizing'
    | 'preparing'
    | 'sent'
    | 'backoff'
    | 'reconciling'
    | 'unknown'
    | 'escalated'
    | 'question'
    | 'remote'
    | 'aborting';
  readonly target: CallTarget;
  /** Worked out once, so that what is sent is what was shown and approved. */
  readonly arguments: JsonObject;
  readonly envSlots: readonly EnvSlot[];
  /** For a service's method: the MCP server behind it, once the call has been prepared. */
  readonly server?: string | undefined;
  /** The schema of the arguments, if the tool is one that the workflow itself defines for an agent. */
  readonly inputSchema?: JsonObject | undefined;
  readonly approved: boolean;
  /** Its step requires an approval, whatever its policy says. */
  readonly isGated?: true;
  /** Every rule that has applied to its approval, under any of the arguments that it has had. */
  readonly rules?: readonly ApprovalRule[];
  /** Who has approved the present arguments. */
  readonly approvals?: readonly Approval[] | undefined;
  /** When its approval was asked for. A rule's timeout counts from here. */
  readonly askedAt?: number;
  /** It is being prepared with an approver's edit, while its work item stays open. */
  readonly isJudging?: true | undefined;
  readonly attempt: number;
  /** The id of the latest attempt that was committed to be sent. Null before the first. */
  readonly ticket: string | null;
  readonly repeatable: boolean;
  /**
   * Set while an earlier attempt's outcome is unknown, and nobody has decided what to do. The text is the reason, for a
   * person to read.
   */
  readonly doubt: string | null;
  /**
   * Set if the call is held before it is sent, with an `unknown_outcome` work item. Either the run is in quarantine, or
   * an earlier step of this run may have made the same call.
   */
  readonly heldFor?: 'quarantine' | 'earlier_call' | undefined;
  /** Who released the run from quarantine. The work item is then answered with "retry" in their name. */
  readonly releasedBy?: string | undefined;
  /** The quarantine in which someone was asked about this call, so that it is not held a second time. */
  readonly askedInQuarantine?: number | null | undefined;
  /** What a person has typed, until it has been checked against the tool's schemas. */
  readonly typed?: TypedValue | undefined;
  /** The `envSlots` of the arguments that an approver has replaced. */
  readonly slotsBefore?: readonly EnvSlot[] | undefined;
  /**
   * Counts of failed attempts, each with a limit of its own. `errors` is how many of the step's `retries` are used, and
   * is also the call's round. `unsent` counts attempts that never reached the other side, and `breaks` those that were
   * interrupted.
   */
  readonly errors: number;
  readonly unsent: number;
  readonly breaks: number;
  /**
   * What to send with the next attempt so that the other side carries on: the state that it gave, and the answer to its
   * question.
   */
  readonly resume?: { readonly state: Json; readonly answer: Json } | undefined;
  /**
   * In a retry: an earlier run made this call, so it needs an approval unless it is repeatable. The text says so to the
   * approver.
   */
  readonly madeBefore?: string | undefined;
  /** In a retry: the earlier result, to be reused if the call turns out not to be repeatable. */
  readonly fallback?: EarlierEnd | undefined;
  /** In a retry: the server, if the earlier run made the call over its own connection. */
  readonly earlierConnection?: string | undefined;
  /**
   * The earlier activation whose idempotency key this call keeps, or whose child it retries. Null if it repeats a call
   * but cannot have that call's key.
   */
  readonly origin?: Origin | null | undefined;
  /** Set if the latest attempt was posted for a pool's worker to make. */
  readonly posting?: Posting | undefined;
  /** Whether the tool is annotated as safe to repeat, as the pool's worker last reported. */
  readonly annotatedSafe?: boolean | undefined;
  /**
   * Set while an agent works on the call as a task: when the task times out, and how many polls in a row have failed.
   */
  readonly task?: { readonly deadline: number | null; readonly misses: number } | undefined;
  /** What is known of this round's child run. It is set once the child has been accepted or has reported. */
  readonly remote?: RemoteState | undefined;
  /** The first method in the settings that makes the same HTTP request, if there are several. */
  readonly sameAs?: CallPolicy['sameAs'];
  /** The policies that asked for an approval when the call was last prepared. */
  readonly askingPolicies?: readonly string[];
  /** Whose rule reconciles an unknown outcome, as of the latest attempt. Absent if there is no rule. */
  readonly reconciler?: 'settings' | 'step' | 'step_without_repeat' | undefined;
  /** It was lost track of as a task, which may still be under way. */
  readonly hadTask?: boolean;
  /** Set in the phase `reconciling`. */
  readonly reconciling?: Reconciling | undefined;
  /** How many probes were started for it, and how often it was made again on their word. */
  readonly probes?: number;
  readonly repeats?: number;
  /** An approver changed its arguments or those of the earlier run's call, so a probe cannot ask about that call. */
  readonly differsFromEarlier?: true;
  /** It is the probe of another call. */
  readonly isProbe?: true;
  /** Set while its effect would leave the run a duty to undo it. */
  readonly undoable?: Undoable | undefined;
  /** Set once its step is cancelled and it stays only to learn its outcome: how often it was repeated for that. */
  readonly settling?: number;
  /** In a retry: an earlier run made this call, and nobody knows whether it was undone. */
  readonly undoInDoubt?: true;
}

export interface Reconciling {
  /** Why the outcome is unknown, for a person to read. */
  readonly reason: string;
  /** `retry_after` counts from here. */
  readonly givenUpAt: number;
  /** The activation under whose key the call was sent, if it is not this one. */
  readonly origin?: Origin | undefined;
  /** Why the call is not made again even if no probe finds its effect, as a sentence. */
  readonly noRepeat?: string | undefined;
  /** These two are set once `rule_read` has come. */
  readonly rule?: ReconcileRule;
  readonly key?: string;
  /** The path of the probe that is under way. */
  readonly probe?: string | undefined;
  /** The latest probe started after `retry_after` had passed. */
  readonly hasWaited?: true;
}

export interface Posting {
  readonly via: PoolRoute;
  /** What the settings say, which overrules the annotations. */
  readonly repeatable?: boolean | undefined;
  /**
   * `version` goes up with each change to the posted call, and `stored` is the latest version that is known to be in
   * the database.
   */
  readonly version: number;
  readonly stored: number;
  readonly stop?: true | undefined;
  readonly unlessSent?: true | undefined;
  readonly answer?: { readonly count: number; readonly value: Json } | undefined;
}

export interface RemoteState {
  readonly waiting: boolean;
  readonly version: number;
  /** It has been asked to stop, because its time was up or its step was cancelled. */
  readonly stopping?: true;
}
