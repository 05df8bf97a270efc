import type { CallTarget, EnvSlot, JsonObject } from '@belay/workflow-model';

/** What the engine asks of the world. */
export type Command =
  /** Answer with `call_prepared`, or with `call_ended` and no ticket. */
  | { readonly type: 'prepare_call'; readonly path: string; readonly target: CallTarget }
  | SendCall
  | { readonly type: 'abort_call'; readonly path: string }
  /** Replaces the path's timer. With an `item`, firing and answering race, and only the first may count. */
  | { readonly type: 'set_timer'; readonly path: string; readonly at: number; readonly item?: number | undefined }
  | { readonly type: 'clear_timer'; readonly path: string }
  /** Answer with `continued`, after letting other work have a turn. */
  | { readonly type: 'continue' };

/** Carry out only once the event that caused it is committed. Answer with `call_ended`. */
export interface SendCall {
  readonly type: 'send_call';
  readonly path: string;
  readonly step: string;
  readonly ticket: string;
  readonly arguments: JsonObject;
  readonly envSlots: readonly EnvSlot[];
  readonly timeoutMs: number | undefined;
}
