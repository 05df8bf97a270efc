/**
 * What the worker and a module's process say to each other, as one JSON object a line. Each direction has a pipe of its
 * own, so nothing that the module prints can be taken for a message.
 */
import type { JsonObject } from '@belay/workflow-model';

export const REQUESTS_FD = 3;
export const REPORTS_FD = 4;

export interface ModuleCall {
  readonly method: string;
  readonly args: JsonObject;
  readonly idempotencyKey: string;
  readonly runId: string;
}

export type Request =
  | { readonly kind: 'load'; readonly path: string; readonly resultBytes: number }
  | ({ readonly kind: 'call'; readonly id: number } & ModuleCall)
  /** Fires the call's signal, or drops the call if it has not begun. It is also the probe: `aborted` answers it. */
  | { readonly kind: 'abort'; readonly id: number };

/** How a function ended. */
export type Answer =
  | { readonly kind: 'returned'; readonly json: string }
  | { readonly kind: 'too_large' }
  | { readonly kind: 'not_json'; readonly problem: string }
  | { readonly kind: 'threw'; readonly isUnknown: boolean; readonly message: string };

export type Report =
  | { readonly kind: 'loaded'; readonly methods: readonly string[] }
  | { readonly kind: 'load_failed'; readonly problem: string }
  /** Written before the function is entered. So a call without it has had no effect. */
  | { readonly kind: 'began'; readonly id: number }
  | { readonly kind: 'answered'; readonly id: number; readonly answer: Answer }
  | { readonly kind: 'aborted'; readonly id: number }
  /** A throw or a rejection that nothing caught. */
  | { readonly kind: 'stray_error'; readonly problem: string; readonly stack: string }
  | { readonly kind: 'asked_to_stop' };
