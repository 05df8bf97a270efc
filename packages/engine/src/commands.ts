import type { CallTarget, EnvSlot, Json, JsonObject } from '@belay/workflow-model';
import type { PoolRoute } from './events.ts';
import type { Origin } from './retry/earlier-step.ts';

/** What the engine asks the worker to do. "Answer with" names the event that the worker must then feed back. */
export type Command =
  | PrepareCall
  | SendCall
  | ReadRule
  | LookForEvent
  | TakeThread
  | LeaveThread
  /**
   * Stores a call, or a change to one, for a pool's worker to claim. Carry it out only once the event that caused it is
   * committed. Answer with `call_posted`, or with `call_ended` if the call was stopped before any worker claimed it.
   */
  | {
      readonly type: 'post_call';
      readonly send: SendCall;
      readonly target: CallTarget;
      readonly via: PoolRoute;
      readonly version: number;
      readonly stop?: true | undefined;
      /** With `stop`: a call that a worker has claimed goes on. */
      readonly unlessSent?: true | undefined;
      readonly answer?: { readonly count: number; readonly value: Json } | undefined;
    }
  /** With `unlessSent`, a call that is on the wire goes on. */
  | { readonly type: 'abort_call'; readonly path: string; readonly unlessSent?: true }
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
      /**
       * With `wait`, the step waits for the child to undo itself, so answer with `remote_ended` if there is no child.
       * With `skip`, the child undoes nothing more.
       */
      readonly undo?: 'wait' | 'skip';
      readonly task?: { readonly target: CallTarget; readonly state: Json };
    }
  /**
   * Answers a work item in the way that a person would. If someone has answered it already, their answer stands. It may
   * be carried out more than once.
   */
  | {
      readonly type: 'answer_item';
      readonly path: string;
      readonly item: number;
      readonly output: Json;
      readonly by: string;
    }
  /**
   * Sets the path's timer, in place of any that it had. With an `item`, it is that work item's timeout: the worker must
   * let either the timer or an answer through, whichever is first, and never both.
   */
  | { readonly type: 'set_timer'; readonly path: string; readonly at: number; readonly item?: number | undefined }
  | { readonly type: 'clear_timer'; readonly path: string }
  /** The engine has more to do. Let other work run first, then answer with `continued`. */
  | { readonly type: 'continue' };

/**
 * Connects and finds out the call's policy, with no effect outside. Answer with `call_prepared`, or, if that fails,
 * with `call_ended` and no ticket.
 */
export interface PrepareCall {
  readonly type: 'prepare_call';
  readonly path: string;
  readonly target: CallTarget;
  /** What the policies judge. These are the arguments that will be sent. */
  readonly arguments: JsonObject;
  readonly envSlots?: readonly EnvSlot[];
  readonly origin?: Origin | undefined;
  /** The call goes on from a question or polls a task, so it is no new call. */
  readonly isResumed?: true;
  /**
   * The call may have been made already. The tool's annotations must then be read from the server now, not taken from
   * an earlier reading.
   */
  readonly isRepeat?: true;
  /** What a person has typed, to be checked against the tool's schemas. */
  readonly typed?: TypedValue;
}

/**
 * Arguments that an approver edited, with what they were `before`, or a result that a person gave for an unknown
 * outcome.
 */
export type TypedValue =
  | { readonly arguments: JsonObject; readonly before: JsonObject }
  /** With `probe`, which is what the probe said, the result comes from reconciling and from no person. */
  | { readonly result: Json; readonly probe?: JsonObject };

/**
 * Looks up the settings' rule for reconciling a call, and the key that the call was sent with. It has no effect outside.
 * Answer with `rule_read`.
 */
export interface ReadRule {
  readonly type: 'read_rule';
  readonly path: string;
  readonly target: CallTarget;
  readonly round: number;
  readonly origin: Origin | undefined;
}

/** Carry out only once the event that caused it is committed. Answer with `call_ended`. */
export interface SendCall {
  readonly type: 'send_call';
  /** For a pool's worker: the policies whose approvals the call has had. */
  readonly approvedUnder?: readonly string[];
  readonly path: string;
  readonly step: string;
  readonly ticket: string;
  readonly arguments: JsonObject;
  readonly envSlots: readonly EnvSlot[];
  readonly timeoutMs: number | undefined;
  readonly attempt: number;
  /** The call's parent may hold a thread, whose conversation the call continues. */
  readonly onThread?: true;
  /**
   * For a pool's worker: this call is a repeat or a probe, allowed only because the tool was annotated as safe. Send it only if
   * the tool still has that annotation.
   */
  readonly needsAnnotation?: true;
  /**
   * How many of the step's own `retries` have been used. A repeat after a crash has the same round, so it finds the
   * child run or task that the first attempt started.
   */
  readonly round: number;
  /** In a retry: the earlier activation whose idempotency key it keeps, or whose child it retries. */
  readonly origin?: Origin | undefined;
  readonly resume: { readonly state: Json; readonly answer: Json } | undefined;
}

/**
 * Asks to be sent `event_sent` for the next such event, and then looks for the first one whose number is above `after`.
 * It may be carried out more than once. Answer with `event_looked_up`.
 */
export interface LookForEvent {
  readonly type: 'look_for_event';
  readonly path: string;
  readonly look: number;
  readonly name: string;
  readonly key: string | null;
  readonly after: number;
  /** The run can never wait for this name with another key. */
  readonly isSole: boolean;
}

/**
 * Puts the flow at `holder` in line for a thread, unless it is there already. A run's commands for threads must be
 * carried out in order, once their causes are committed, and each may be repeated. Answer with `thread_looked_up`.
 */
export interface TakeThread {
  readonly type: 'take_thread';
  readonly path: string;
  readonly holder: string;
  readonly name: string;
  readonly look: number;
  /** In a retry: if the thread has an entry under this key, the step sees the thread as that entry's step did. */
  readonly earlierKey?: string | undefined;
}

/** Adds any `entry` to the thread, takes `holder` out of the line, and tells who is next. Answer with `thread_left`. */
export interface LeaveThread {
  readonly type: 'leave_thread';
  readonly path: string;
  readonly holder: string;
  readonly entry?: Json | undefined;
}
