import type {
  CompensationState,
  FoundEvent,
  ItemEnd,
  ItemKind,
  LookForEvent,
  RunEvent,
  RunStatus,
} from '@belay/engine';
import { type Actor, type NewAuditEntry } from '../audit/audit-entry.ts';

export interface RunKey {
  readonly runId: string;
  readonly namespace: string;
}

/**
 * A request that some worker drive the run. Each wake of a run has a higher generation, so the queue does not drop it
 * as a duplicate of the previous one.
 */
export interface Wake extends RunKey {
  readonly generation: number;
}

export interface Swept extends Wake {
  /** It was taken from a worker whose lease had expired. */
  readonly wasLeased: boolean;
}

export interface Lease extends RunKey {
  readonly epoch: number;
}

/** A run's ancestors, and the call that started it. */
export interface Lineage {
  /** Topmost first. Empty unless it is a child. */
  readonly ancestors: readonly string[];
  /** The parent's call that started it, as JSON text. */
  readonly parentCall: string | null;
  /** It has an idempotency key, so runs other than its parent may wait for it. */
  readonly mayBeFollowed?: boolean;
}

/** What a run was given to start with. */
export interface RunStart {
  /** JSON text, as are all payloads at this port. */
  readonly input: string;
  /** For a retry that has not started yet: the earlier run's steps that it may reuse. */
  readonly inheritance: string | null;
}

/** A run whose stored state is no larger than this is driven at once, whatever the worker's memory holds. */
export const SMALL_RUN_BYTES = 64 * 1024;

export interface ClaimedRun extends Lease, Lineage {
  readonly startedBy: string;
  readonly startedById: string | null;
  readonly callers?: string | null;
  readonly revision?: number | null;
  readonly workflowId: string;
  /** It has a place in a queue to give up when it ends, or is waiting for one. */
  readonly hasQueue?: boolean;
  /** Set if a run above it has a budget: `cost` if any of them limits the cost. */
  readonly budgetAbove?: 'cost' | 'tokens' | null;
  /** The context of the A2A task that the run is for. It is read only for a run that has not started. */
  readonly contextId: string | null;
  /** When the run's quarantine began, or null if it is not in one. */
  readonly quarantinedAt: Date | null;
  /** Its last worker recorded its end, and stopped before it had told its parent and its children. */
  readonly hasEnded: boolean;
  readonly planHash: string;
  readonly job: string | null;
  /** How much has to be read to drive it: its input, its snapshot, and the entries and signals since. */
  readonly bytes: number;
  /** Null if it is large, so that a claim takes no memory before the worker has room for the run. */
  readonly start: RunStart | null;
  readonly journalSeq: number;
  readonly inboxCount: number;
  readonly inboxConsumed: number;
  /** Leases that expired since the run last made progress. */
  readonly recoveries: number;
  readonly traceparent: string | null;
}

export interface JournalEntry {
  readonly events: string;
  readonly records: string;
  /** The range of step numbers that the records mention, so that a page of steps reads only its own entries. */
  readonly firstStep: number | null;
  readonly lastStep: number | null;
}

export interface OpenedItem {
  readonly id: string;
  readonly number: number;
  readonly kind: ItemKind;
  readonly status: 'open' | ItemEnd;
  readonly request: string;
}

export type Release =
  /** Frees the run until a signal or a timer wakes it. It is not parked if its inbox has unread events. */
  | { readonly kind: 'park'; readonly wakeInMs: number | null }
  /** A run with a parent or children keeps its lease until `close`, so that a crash cannot skip telling them of its end. */
  | { readonly kind: 'end'; readonly output: string; readonly error: string; readonly hasFamily?: boolean };

/** One run's part of a group commit. It is written whole or not at all, and writing it twice is harmless. */
export interface Commit extends Lease {
  /** The journal's length before this commit. */
  readonly afterSeq: number;
  readonly entry: JournalEntry | null;
  readonly snapshot: string | null;
  readonly status: RunStatus;
  readonly steps: number;
  /** JSON text. Without it the run's usage stays as it is. */
  readonly usage?: string | undefined;
  /** `abandoned` is for a run that is ended without the engine. It becomes `failed` if there may be something to undo. */
  readonly compensation?: CompensationState | 'abandoned' | undefined;
  readonly inboxConsumed: number;
  readonly progressed: boolean;
  readonly opened: readonly OpenedItem[];
  readonly closed: readonly { readonly id: string; readonly status: ItemEnd }[];
  /** Audit entries for the calls that policies denied. Most commits have none. */
  readonly denials?: readonly NewAuditEntry[] | undefined;
  readonly release: Release | null;
}

export interface Committed {
  readonly inboxCount: number;
  readonly released: boolean;
  readonly status: RunStatus;
}

export interface ItemClosing {
  readonly id: string;
  /** `open` records an approval that is not the last one needed. */
  readonly status: ItemEnd | 'open';
  readonly output: string | null;
  readonly by: string | null;
  /** For an approval: its new answers and version. Nothing is written if the item has changed since it was read. */
  readonly tally?: { readonly seenChanges: number; readonly answers: string; readonly version: number };
}

export interface Signalled extends Lineage {
  /** The wake to queue. Null if a worker holds the run already. */
  readonly wake: Wake | null;
  readonly wasWaiting: boolean;
  /**
   * The length of the run's inbox plus that of its journal. It only rises, so a parent can use it to put a child's
   * reports in order.
   */
  readonly version: number;
}

export interface SweepRequest {
  readonly states: readonly ('parked' | 'leased' | 'ready')[];
  /** Only runs that have been due for this long. */
  readonly overdueMs: number;
  readonly limit: number;
  /** Only this run and its descendants. */
  readonly rootId?: string | undefined;
}

/** A parent's call that waits for a run which it did not start, because that run has its child's idempotency key. */
export interface Follower {
  /** The id that the call's own child would have had. */
  readonly id: string;
  readonly namespace: string;
  /** The run that is waited for. */
  readonly runId: string;
  readonly parentId: string;
  /** `{path, round}` as JSON text. */
  readonly parentCall: string;
  /** The topmost run of the parent's family. */
  readonly rootId?: string | null;
}

/** `waiter` cannot end before `awaited` does. With a `limit`, it needs only that fewer than so many such runs remain. */
export interface Wait {
  readonly waiter: string;
  readonly awaited: string;
  readonly limit: number | null;
  /** If the waiter is a step's hold on a thread: that step's run. */
  readonly holdOf: string | null;
}

export interface RunProgress {
  readonly status: RunStatus;
  readonly compensation: CompensationState | null;
  /** As in `Signalled`. */
  readonly version: number;
}

/** How runs wait for runs of other families: in a queue, or as followers. Each method is safe to repeat. */
export interface RunWaits {
  /** Frees an ended run's place in its queue. Gives the runs there that now need a worker. */
  leaveQueue(run: RunKey): Promise<(Wake & { readonly rootId: string })[]>;
  /** If the call follows a run already, that stays. Gives the id of the run that it follows. */
  follow(follower: Follower): Promise<string>;
  follower(namespace: string, id: string): Promise<Follower | null>;
  followers(run: RunKey): Promise<Follower[]>;
  unfollow(follower: Follower): Promise<void>;
  progress(run: RunKey): Promise<RunProgress | null>;
  /** All that the run waits for, directly or not, from one consistent read. Runs that are ending are left out. */
  waitsOf(run: RunKey): Promise<Wait[]>;
}

/**
 * The statements that Belay's durability depends on. A method rejects with the code `database_unavailable` when trying
 * again may help. A method that takes a list gives results in the same order, with null for each run that could not be
 * claimed or whose lease was lost.
 */
export abstract class JournalStore {
  abstract readonly waits: RunWaits;
  abstract readonly claim: (runs: readonly RunKey[], leaseMs: number) => Promise<(ClaimedRun | null)[]>;
  abstract readonly readStart: (run: RunKey) => Promise<RunStart>;
  /** The latest snapshot, and the entries after it. */
  abstract readonly load: (
    run: RunKey,
  ) => Promise<{ snapshot: string | null; entries: Pick<JournalEntry, 'events' | 'records'>[] }>;
  abstract readonly append: (commits: readonly Commit[]) => Promise<(Committed | null)[]>;
  abstract readonly renew: (leases: readonly Lease[], leaseMs: number) => Promise<({ inboxCount: number } | null)[]>;
  /** Stops early once it has read a few megabytes. */
  abstract readonly readInbox: (run: RunKey, after: number) => Promise<RunEvent[]>;
  /**
   * Null if the run has ended, or if the item to close with the signal is no longer open. An answer is recorded in the
   * audit log, and so is a cancel, handoff or release that has an `actor`.
   */
  abstract readonly signal: (
    run: RunKey,
    event: RunEvent,
    closing?: ItemClosing,
    actor?: Actor,
  ) => Promise<Signalled | null>;
  /** Gives up a lease under which nothing was done. The run is due at once. */
  abstract readonly handBack: (lease: Lease) => Promise<void>;
  /** Gives up the lease of a run that has ended, once its parent and its children have been told. */
  abstract readonly close: (lease: Lease) => Promise<void>;
  /** The ready runs that have waited longest, leaving out the namespaces in `except`. */
  abstract readonly ready: (except: readonly string[], limit: number) => Promise<RunKey[]>;
  /** With `rootId`, only that run and its descendants count. */
  abstract readonly hasExpiredLease: (rootId: string | undefined) => Promise<boolean>;
  abstract readonly sweep: (request: SweepRequest) => Promise<Swept[]>;
  /** Opens the run's wait for an event, and then gives the first such event that the run can take. */
  abstract readonly lookForEvent: (run: RunKey, look: LookForEvent) => Promise<FoundEvent | null>;
}
