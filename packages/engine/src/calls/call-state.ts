import type { CallBlock, CallTarget, EnvSlot, Json, JsonObject } from '@belay/workflow-model';
import type { TypedValue } from '../commands.ts';
import type { PoolRoute } from '../events.ts';
import type { Interpreter } from '../interpreter.ts';
import type { EarlierEnd, Origin } from '../retry/earlier-step.ts';
import type { Frame } from '../state.ts';

/** A call's frame with all that is needed to move it on. */
export interface Call {
  readonly interpreter: Interpreter;
  readonly block: CallBlock;
  readonly frame: Frame;
  readonly progress: CallState;
}

export interface CallState {
  readonly phase:
    | 'approval'
    | 'preparing'
    | 'sent'
    | 'backoff'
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
  /** Of a tool that the workflow itself describes to an agent. */
  readonly inputSchema?: JsonObject | undefined;
  readonly approved: boolean;
  readonly attempt: number;
  /** Of the latest intent. */
  readonly ticket: string | null;
  readonly repeatable: boolean;
  /** Why an earlier attempt may have had its effect, while nobody has decided about it. */
  readonly doubt: string | null;
  /** Why its open `unknown_outcome` item is about a call that this step has not sent. */
  readonly heldFor?: 'quarantine' | 'earlier_call' | undefined;
  /** Who has released the run from that quarantine, which answers the item. */
  readonly releasedBy?: string | undefined;
  /** The quarantine in which someone was asked about this call, so that it is not held a second time. */
  readonly askedInQuarantine?: number | null | undefined;
  /** What a person has typed, until it has been checked against the tool's schemas. */
  readonly typed?: TypedValue | undefined;
  /** The `envSlots` of the arguments that an approver has replaced. */
  readonly slotsBefore?: readonly EnvSlot[] | undefined;
  /** Attempts that ended in each way. Each has its own budget. */
  readonly errors: number;
  readonly unsent: number;
  readonly breaks: number;
  /** From a `question` outcome until the call ends or starts afresh. */
  readonly resume?: { readonly state: Json; readonly answer: Json } | undefined;
  /** In a retry: what the earlier run leaves to this call. */
  readonly madeBefore?: string | undefined;
  readonly fallback?: EarlierEnd | undefined;
  readonly earlierConnection?: string | undefined;
  readonly origin?: Origin | null | undefined;
  /** Set if the latest attempt travels through a pool, with what that pool's worker last said of the tool. */
  readonly posting?: Posting | undefined;
  readonly annotatedSafe?: boolean | undefined;
  /** From a `pending` outcome until the task ends: when its time is up, and how many looks in a row have failed. */
  readonly task?: { readonly deadline: number | null; readonly misses: number } | undefined;
  /** What is known of this round's child, from the moment that it has been accepted or heard from. */
  readonly remote?: RemoteState | undefined;
}

export interface Posting {
  readonly via: PoolRoute;
  /** What the settings say, which overrules the annotations. */
  readonly repeatable?: boolean | undefined;
  /** Counts its changes, and those that are known to be stored. */
  readonly version: number;
  readonly stored: number;
  readonly stop?: true | undefined;
  readonly answer?: { readonly count: number; readonly value: Json } | undefined;
}

export interface RemoteState {
  readonly waiting: boolean;
  readonly version: number;
  /** It has been asked to stop, because its time was up or its step was cancelled. */
  readonly stopping?: true;
}
