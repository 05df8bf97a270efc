import type { ItemEnd, ItemKind, RunStatus } from '@belay/engine';
import type { Page, PageRequest } from '../page.ts';
import type { BudgetStore, StoredBudget } from './budget-store.ts';
import type { Lineage, RunKey } from './journal-store.ts';
import type { ThreadStore } from './thread-store.ts';

/** How many steps are included when a run is read. Earlier ones must be listed separately. */
export const LATEST_STEPS = 1000;

export interface StoredKeys {
  /** Names and values, as JSON text. */
  readonly labels: string | null;
  /** A hash of the workflow and its `idempotency_key`. */
  readonly idempotencyKey: string | null;
  /** A `StoredQueue`, as JSON text. */
  readonly queue: string | null;
}

export interface NewRun extends RunKey {
  readonly keys?: StoredKeys | undefined;
  readonly workflowId: string;
  readonly revision: number | null;
  readonly planHash: string;
  readonly job: string | null;
  readonly input: string;
  readonly startedBy: string;
  /** The id of the key or the token. */
  readonly startedById?: string | null;
  /** Whom policies judge its calls for, as `storedCallers` writes them. */
  readonly callers?: string | null | undefined;
  readonly lineage?: Lineage;
  /** The completed child that this run undoes. */
  readonly undoOf?: string;
  /**
   * The trace context of the request or call that starts the run. It is stored in the run's row, because queue jobs
   * carry only ids.
   */
  readonly traceparent?: string | undefined;
  /**
   * For a retry: the earlier run's id, the steps that may be reused as JSON text, and the id of the operation that
   * asked for it.
   */
  readonly retry?:
    | {
        readonly of: string;
        readonly inheritance: string;
        readonly operation?: string;
        readonly fromStep?: string | undefined;
      }
    | undefined;
}

/** Payloads are JSON text. */
export interface StoredRun extends StoredKeys {
  /** `held` while it waits for a place in its queue. */
  readonly state: string;
  /** While it is held: some of the runs that have a place. Lists leave it out. */
  readonly heldBy?: readonly string[] | null;
  readonly id: string;
  readonly workflowId: string;
  readonly revision: number | null;
  readonly planHash: string;
  readonly job: string | null;
  readonly status: RunStatus;
  readonly input: string;
  readonly output: string | null;
  readonly error: string | null;
  readonly usage: string | null;
  readonly budget?: StoredBudget | null;
  readonly steps: number;
  readonly ancestors: readonly string[];
  readonly retryOf: string | null;
  readonly undoOf: string | null;
  /** A `CompensationState`. */
  readonly compensation: string | null;
  readonly retryOperation: string | null;
  readonly startedBy: string;
  readonly startedById: string | null;
  readonly callers?: string | null;
  readonly semantics: number;
  readonly quarantinedAt: Date | null;
  readonly createdAt: Date;
  readonly endedAt: Date | null;
}

export interface RunWithRecords {
  readonly run: StoredRun;
  readonly records: readonly string[];
  /** The range of steps that the records cover in full: those asked for, or fewer if they are large. */
  readonly first: number;
  readonly last: number;
}

export interface RunFilter extends PageRequest {
  readonly workflowId?: string | undefined;
  readonly statuses?: readonly RunStatus[] | undefined;
  /** A run must have them all. */
  readonly labels?: readonly (readonly [name: string, value: string])[] | undefined;
  readonly createdAfter?: Date | undefined;
  readonly createdBefore?: Date | undefined;
}

/**
 * Concurrent calls of the most used methods are batched into one statement. Run ids must be valid UUIDs. During a
 * request, a read of large payloads first waits for room in `requestMemory`.
 */
export abstract class RunStore {
  /**
   * A run whose id exists already is left as it is. If another run has the idempotency key, this creates nothing and
   * gives that run's id. Otherwise it gives null.
   */
  abstract create(run: NewRun): Promise<string | null>;
  /** As `create`, for the retry of a topmost run. It creates nothing if retention has removed the earlier run. */
  abstract startRetry(run: NewRun): Promise<string | null>;
  abstract get(run: RunKey): Promise<StoredRun | null>;
  abstract status(run: RunKey): Promise<RunStatus | null>;
  abstract planHash(run: RunKey): Promise<string | null>;
  /** The run with the records of its latest steps, up to `LATEST_STEPS`, from one consistent read. */
  abstract readLatest(run: RunKey): Promise<RunWithRecords | null>;
  /** The same for a range of step numbers. */
  abstract readSteps(run: RunKey, first: number, last: number): Promise<RunWithRecords | null>;
  /**
   * Newest first. Filtering by a registered workflow's id leaves out the runs of unregistered documents with the same
   * id.
   */
  abstract list(namespace: string, filter: RunFilter): Promise<Page<StoredRun>>;
  /** Some of the unfinished runs, of all namespaces, that a worker of this version cannot take and no other holds. */
  abstract stranded(): Promise<{ runId: string; semantics: number }[]>;
  /** The run's descendants that have not ended and are not being cancelled, or may have something to undo. Parents come first. */
  abstract liveDescendants(run: RunKey): Promise<RunKey[]>;
  /** Whole entries from `fromSeq` on, a page at a time, for a replay from the start. */
  abstract events(run: RunKey, fromSeq: number): Promise<{ seq: number; events: string; records: string }[]>;
  /**
   * Whether this run may have been given a masked value by version 0.1, whose mask was a plain `[secret]`. It searches
   * the run, its ancestors and their earlier attempts.
   */
  abstract hasUnnamedMask(run: RunKey): Promise<boolean>;
  abstract readonly budgets: BudgetStore;
  abstract readonly threads: ThreadStore;
  /** Shows on a completed child how the run that undid it has ended. */
  abstract noteUndone(run: RunKey, compensation: 'completed' | 'failed'): Promise<void>;
  abstract inheritance(run: RunKey): Promise<string | null>;
  /**
   * The records of the entries from `fromSeq` on, a page at a time, and whether the run had ended when they were read.
   */
  abstract history(
    run: RunKey,
    fromSeq: number,
  ): Promise<{ entries: { seq: number; records: string }[]; ended: boolean }>;
}

export abstract class PlanStore {
  /** `awaits` says which events must be kept for the workflow's runs. */
  abstract save(
    namespace: string,
    hash: string,
    plan: string,
    source: string,
    awaits?: { workflowId: string; interests: readonly string[] },
  ): Promise<void>;
  abstract read(namespace: string, hash: string): Promise<string | null>;
  abstract source(namespace: string, hash: string): Promise<string | null>;
}

export interface StoredItem {
  readonly id: string;
  readonly runId: string;
  readonly number: number;
  readonly kind: ItemKind;
  readonly status: 'open' | ItemEnd;
  readonly request: string;
  readonly output: string | null;
  readonly createdAt: Date;
  readonly completedAt: Date | null;
  readonly completedBy: string | null;
  readonly version: number;
  /** How often it has been answered, or has come to ask for more. */
  readonly changes: number;
  /** A `Tally`, as JSON. */
  readonly answers: string | null;
  /** Who started its topmost run, or an earlier attempt of that. */
  readonly requesters: readonly string[];
  /** For an `authorization`: the secret part of its link. */
  readonly consentLink?: string | null;
  /** For an `authorization`: who started its topmost run. */
  readonly consentUserName?: string | null;
}

export interface ItemFilter extends PageRequest {
  readonly runId?: string | undefined;
  readonly status?: StoredItem['status'] | undefined;
}

export abstract class ItemStore {
  abstract read(namespace: string, id: string): Promise<StoredItem | null>;
  /** Oldest first. */
  abstract list(namespace: string, filter: ItemFilter): Promise<Page<StoredItem>>;
}
