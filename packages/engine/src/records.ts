import type { ApprovalRule, CallTarget, EventAddress, Json, JsonObject } from '@belay/workflow-model';
import type { Approval } from './approval-rules.ts';
import type { MissingConsent, Usage } from './events.ts';
import type { Failure, RunStatus } from './state.ts';
import type { ItemKind } from './work-items.ts';

/** A run's history as people see it. It is stored beside the events, so that reading it needs no replay. */
export type RunRecord = { readonly at: number } & (
  | {
      readonly type: 'run_status';
      readonly status: RunStatus;
      readonly compensation?: 'completed' | 'failed';
      /** Recorded once, as undoing begins, even if the status stays. It is read with `step`, the latest one by then. */
      readonly undoing?: { readonly reason: string; readonly step: number };
    }
  | (StepReference & StepChange)
);

export interface StepReference {
  /** Steps count from 1, in the order in which they started. */
  readonly step: number;
  readonly id: string;
  readonly path: string;
}

export type StepChange =
  | { readonly type: 'step_started'; readonly input: Json; readonly target?: CallTarget; readonly event?: EventAddress }
  /** An event step has found nothing to take yet. */
  | ({ readonly type: 'event_awaited' } & EventAddress)
  /** An approver replaced the call's arguments. */
  | { readonly type: 'step_edited'; readonly input: Json }
  | { readonly type: 'step_retrying'; readonly attempt: number; readonly reason: string; readonly delayMs: number }
  /** A call's warning goes when the call ends, unless it is about the result. */
  /** The policies that deny the step's call, or ask for its approval. */
  | { readonly type: 'step_judged'; readonly verdict: 'denied' | 'approval'; readonly rules: readonly string[] }
  | { readonly type: 'step_warned'; readonly message: string; readonly isAboutResult?: true }
  | { readonly type: 'step_probed'; readonly verdict: Verdict; readonly message: string }
  | StepEnd
  /** The effect of a step that has ended was undone. */
  | { readonly type: 'step_undone' }
  | ({ readonly type: 'item_opened'; readonly item: number } & ItemRequest)
  /** An open item asks for more than it did. */
  | ({ readonly type: 'item_raised'; readonly item: number } & ItemRequest)
  | { readonly type: 'item_closed'; readonly item: number; readonly status: ItemEnd; readonly by: string | null };

/** A call that a policy has just refused. It is for the audit log, and is not stored in the journal. */
export interface Denial {
  readonly step: string | null;
  readonly path: string;
  readonly policy: string;
  readonly message: string;
  /** Its target and its arguments. */
  readonly call: JsonObject;
}

export interface StepEnd {
  readonly type: 'step_ended';
  readonly status: 'completed' | 'failed' | 'cancelled';
  readonly output: Json;
  readonly error: Failure | null;
  readonly usage?: Usage;
  /** The result or failure was reused from an earlier run. Nothing was sent, and nobody was asked. */
  readonly reused?: true;
  /** The call's outcome was unknown, and its result comes from a probe. */
  readonly reconciled?: true;
  /** The event that the step took. */
  readonly eventNumber?: number;
}

/** What a probe showed. `not_found` becomes `did_not_happen` only when a second probe, after `retry_after`, agrees. */
export const VERDICTS = ['happened', 'not_found', 'did_not_happen', 'failed'] as const;
export type Verdict = (typeof VERDICTS)[number];

export type ItemEnd = 'completed' | 'cancelled' | 'expired';

export interface ItemRequest {
  readonly kind: ItemKind;
  readonly prompt: string;
  readonly data: Json;
  /** What an answer must fit. */
  readonly schema: JsonObject;
  /** Names or roles of the keys that may answer. Null lets any key with the scope do so. */
  readonly approvers: readonly string[] | null;
  /** Set if more is asked for than one answer from one of the `approvers`, or if a gate or a policy names them. */
  readonly rules?: readonly ApprovalRule[] | undefined;
  readonly remindMs?: number | undefined;
  /** Approvals of the same arguments, from an earlier item of this call. */
  readonly carried?: readonly Approval[] | undefined;
  /** What an `authorization` waits for. */
  readonly consent?: MissingConsent | undefined;
}
