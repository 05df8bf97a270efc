import type { CallTarget, EnvSlot, JsonObject } from '@belay/workflow-model';

export interface CallProgress {
  readonly phase: 'approval' | 'preparing' | 'sent' | 'backoff' | 'unknown' | 'aborting';
  /** Worked out once, so that what is sent is what was shown and approved. */
  readonly arguments: JsonObject;
  readonly envSlots: readonly EnvSlot[];
  readonly approved: boolean;
  readonly attempt: number;
  /** Of the latest intent. */
  readonly ticket: string | null;
  readonly repeatable: boolean;
  /** Why an earlier attempt may have had its effect, while nobody has decided about it. */
  readonly doubt: string | null;
  /** Attempts that ended in each way. Each has its own budget. */
  readonly errors: number;
  readonly unsent: number;
  readonly breaks: number;
}

export function targetName(target: CallTarget): string {
  return `${target.server}.${target.tool}`;
}

/** What a work item shows of the call. */
export function describeCall(target: CallTarget, progress: CallProgress): JsonObject {
  const { kind: _, ...named } = target;
  return { ...named, arguments: progress.arguments };
}
