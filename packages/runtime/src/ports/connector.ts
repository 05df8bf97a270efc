import type { CallOutcome, CallPolicy } from '@belay/engine';
import type { CallTarget, JsonObject, Plan } from '@belay/workflow-model';

/** The run on whose behalf a call is made. */
export interface Caller {
  readonly runId: string;
  readonly namespace: string;
  readonly plan: Plan;
}

/** Makes calls. Failures are outcomes: nothing here rejects. */
export interface Connector {
  /**
   * Does all that can be done before a call's intent is recorded, such as starting the server and reading its
   * annotations. It has no effect of its own, so a crash during it leaves nothing unknown.
   */
  prepare(target: CallTarget, caller: Caller, signal: AbortSignal): Promise<PreparedCall | Unprepared>;
}

export type Unprepared = Extract<CallOutcome, { kind: 'not_sent' | 'refused' }>;

export interface PreparedCall {
  readonly kind: 'prepared';
  readonly policy: CallPolicy;
  /** Sends the call once, and never again by itself. A prepared call may also be dropped unsent. */
  send(request: CallRequest): Promise<CallOutcome>;
}

export interface CallRequest {
  readonly arguments: JsonObject;
  readonly idempotencyKey: string;
  /** Past it, the outcome is `timed_out`. */
  readonly timeoutMs: number;
  /** Once it fires, the other side is told to stop, and the outcome is `interrupted`. */
  readonly signal: AbortSignal;
  readonly onProgress: (progress: CallProgress) => void;
}

export interface CallProgress {
  readonly progress: number;
  readonly total?: number;
  readonly message?: string;
}
