import type { ItemKind } from '@belay/engine';
import type { RunKey } from './journal-store.ts';

export interface QuarantinedRun extends RunKey {
  readonly workflowId: string;
  readonly startedBy: string;
  /** The kinds of its open work items. */
  readonly waitsFor: ItemKind[];
  readonly quarantinedAt: Date;
}

export interface QuarantineStore {
  /** `since` is null unless new runs of triggers go into quarantine. `runs` counts the unfinished runs that are in it. */
  read(): Promise<{ since: Date | null; reason: string | null; runs: number }>;
  /** Puts every unfinished run in quarantine. */
  start(reason: string): Promise<unknown>;
  /** No new run goes into it. Those that are in it leave with a `released` signal each. */
  end(): Promise<unknown>;
  /** Some of the unfinished runs in quarantine, of all namespaces. With `ids`, only those and their descendants. */
  runs(ids: readonly string[] | null, limit: number): Promise<QuarantinedRun[]>;
}
