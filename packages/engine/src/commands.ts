import type { CallTarget, EnvSlot, Json, JsonObject } from '@belay/workflow-model';
import type { PoolRoute } from './events.ts';
import type { Origin } from './retry/earlier-step.ts';

/** What the engine asks of the world. */
export type Command =
  | PrepareCall
  | SendCall
  /** Stores a pooled call, or a change to it, once its cause is committed. Answer with `call_posted`, or `call_ended` if it was stopped in time. */
  | {
      readonly type: 'post_call';
      readonly send: SendCall;
      readonly target: CallTarget;
      readonly via: PoolRoute;
      readonly version: number;
      readonly stop?: true | undefined;
      readonly answer?: { readonly count: number; readonly value: Json } | undefined;
    }
  | { readonly type: 'abort_call'; readonly path: string }
  /** The answer to a `call_asked`. */
  | { readonly type: 'answer_call'; readonly path: string; readonly answer: Json }
  /**
   * Stops the child or the task that a call started, if it exists. It may be carried out more than once. For a task,
   * answer with `remote_ended`.
   */
  | {
      readonly type: 'cancel_remote';
      readonly path: string;
      readonly round: number;
      readonly task?: { readonly target: CallTarget; readonly state: Json };
    }
  /** Answers a work item as a person would, which may lose to one who was quicker. It may be carried out more than once. */
  | {
      readonly type: 'answer_item';
      readonly path: string;
      readonly item: number;
      readonly output: Json;
      readonly by: string;
    }
  /** Replaces the path's timer. With an `item`, firing and answering race, and only the first may count. */
  | { readonly type: 'set_timer'; readonly path: string; readonly at: number; readonly item?: number | undefined }
  | { readonly type: 'clear_timer'; readonly path: string }
  /** Answer with `continued`, after letting other work have a turn. */
  | { readonly type: 'continue' };

/** Answer with `call_prepared`, or with `call_ended` and no ticket. */
export interface PrepareCall {
  readonly type: 'prepare_call';
  readonly path: string;
  readonly target: CallTarget;
  /** The call may have been made already, so an annotation counts only if the server gives it now. */
  readonly isRepeat?: true;
  /** What a person has typed, to be checked against the tool's schemas. */
  readonly typed?: TypedValue;
}

/** `before` is what the arguments were until the approver changed them. */
export type TypedValue = { readonly arguments: JsonObject; readonly before: JsonObject } | { readonly result: Json };

/** Carry out only once the event that caused it is committed. Answer with `call_ended`. */
export interface SendCall {
  readonly type: 'send_call';
  readonly path: string;
  readonly step: string;
  readonly ticket: string;
  readonly arguments: JsonObject;
  readonly envSlots: readonly EnvSlot[];
  readonly timeoutMs: number | undefined;
  readonly attempt: number;
  /** For a pool's worker: it is a repeat that only an annotation allows. Send it only if the server still gives that. */
  readonly needsAnnotation?: true;
  /** Counts the step's own retries. A repeat after a crash keeps it, and so finds what the first attempt started. */
  readonly round: number;
  /** In a retry: the earlier activation whose idempotency key it keeps, or whose child it retries. */
  readonly origin?: Origin | undefined;
  readonly resume: { readonly state: Json; readonly answer: Json } | undefined;
}
