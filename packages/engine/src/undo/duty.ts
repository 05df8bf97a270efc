/** What a run keeps in order to undo itself. Snapshots and `started` events store these shapes. */
import type { CallTarget, EnvSlot, Json, JsonObject } from '@belay/workflow-model';
import type { Origin } from '../retry/earlier-step.ts';

/** The activation that made a call. `step` is its number in the history, unless another run made it. */
export interface Maker {
  readonly path: string;
  readonly block: number;
  readonly step?: number | undefined;
}

export type Duty = Maker &
  (
    | {
        readonly kind: 'call';
        readonly arguments: JsonObject;
        readonly envSlots: readonly EnvSlot[];
        /** Why the arguments could not be worked out, and what a person needs to undo the call by hand. */
        readonly problem?: { readonly message: string; readonly call: JsonObject };
        /** The call's child run, if that has an idempotency key, which it must lose once it is undone. */
        readonly keyedChild?: Origin | undefined;
      }
    | { readonly kind: 'child'; readonly child: Origin; readonly undo: 'steps' | 'key' }
    /** The call is in `RunState.doubtful`. */
    | { readonly kind: 'unknown' }
  );

/** On a call that may leave a duty. */
export interface Undoable extends Maker {
  /** What its `compensate` reads, as it was when the call started. The frames that held it may end first. */
  readonly seen: readonly (readonly [key: string, value: Json])[];
}

/** The part of a call's state that is needed to find out its outcome once its step has ended. */
export interface DoubtfulCall {
  readonly undoable: Undoable;
  readonly target: CallTarget;
  readonly arguments: JsonObject;
  readonly envSlots: readonly EnvSlot[];
  readonly approved: boolean;
  readonly ticket: string | null;
  readonly repeatable: boolean;
  readonly annotatedSafe?: boolean | undefined;
  readonly errors: number;
  readonly origin?: Origin | null | undefined;
  readonly reconciler?: 'settings' | 'step' | 'step_without_repeat' | undefined;
  readonly task?: { readonly deadline: number | null; readonly misses: number } | undefined;
}

/** What a completed run hands to the run that undoes it. */
export interface Handover {
  readonly duties: readonly Duty[];
  readonly doubtful: readonly (readonly [path: string, call: DoubtfulCall])[];
}

/** What a run's `inheritance` holds for a run that undoes another. */
export function readHandover(text: string): Handover | undefined {
  const stored: { undo?: Handover } = text.startsWith('{"undo"') ? JSON.parse(text) : {};
  return stored.undo;
}
