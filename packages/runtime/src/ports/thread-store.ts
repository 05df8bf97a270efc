import type { TakeThread } from '@belay/engine';
import type { ThreadPosition } from '@belay/workflow-model';
import type { Actor } from '../audit/audit-entry.ts';
import type { ClaimedRun, RunKey } from './journal-store.ts';

export interface StoredThread {
  readonly id: string;
  readonly name: string;
  readonly workflowId: string;
  readonly registered: boolean;
  readonly length: number;
  /** The run that has the thread now. */
  readonly heldBy: string | null;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}

export interface StoredThreadEntry {
  readonly position: number;
  readonly runId: string;
  readonly path: string;
  /** A `ThreadEntry`, as JSON text. */
  readonly body: string;
  readonly createdAt: Date;
}

export interface ThreadFilter {
  readonly workflowId?: string | undefined;
  readonly name?: string | undefined;
  readonly after?: Pick<StoredThread, 'updatedAt' | 'id'> | undefined;
  readonly limit: number;
}

/** Where a step stands in the line for a thread. */
export type ThreadPlace =
  | { readonly thread: ThreadPosition & { readonly key: string } }
  /** The ids of its own hold and of the first in line, as `waitsOf` knows them. */
  | { readonly hold: string; readonly firstHold: string; readonly heldBy: string; readonly isBehindOwnRun: boolean };

export interface NewThreadEntry {
  readonly body: string;
  readonly peer: string | null;
  readonly compaction: string | null;
}

/** Threads, and the lines of steps that want them. `holder` is a step's path. Each method is safe to repeat. */
export interface ThreadStore {
  /** Null if the lease is lost. */
  take(run: ClaimedRun, command: TakeThread): Promise<ThreadPlace | null>;
  /** Gives the steps that must be told. If there are any, call `forget` once they have been. */
  leave(run: RunKey, holder: string, entry?: NewThreadEntry): Promise<{ runId: string; path: string }[]>;
  forget(run: RunKey, holder: string): Promise<void>;
  /** The run's steps that are in a line. */
  holders(run: RunKey): Promise<string[]>;
  /** The changes to a thread's `Shortening` that still count at a position, oldest first, as JSON text. */
  compaction(namespace: string, thread: ThreadPosition): Promise<string[]>;
  /**
   * The agents' entries up to a position, but for the first `skip`. `bytes` is the size of them all. `bodies` are the
   * oldest that fit in `mostBytes`, and at least one.
   */
  past(
    namespace: string,
    thread: ThreadPosition,
    skip: number,
    mostBytes: number,
  ): Promise<{ bodies: string[]; bytes: number }>;
  /** The contextId that an A2A agent last gave the step's thread. Null if the step has no thread. */
  remoteContext(run: RunKey, holder: string, peer: string): Promise<{ id: string | undefined } | null>;
  /** It becomes the thread's only if the step succeeds. */
  noteRemoteContext(run: RunKey, holder: string, id: string): Promise<void>;
  get(namespace: string, id: string): Promise<StoredThread | null>;
  /** The most recently used first. */
  list(namespace: string, filter: ThreadFilter): Promise<StoredThread[]>;
  /** Stops early at `PAGE_BYTES`. */
  entries(namespace: string, id: string, after: number, limit: number): Promise<StoredThreadEntry[]>;
  /** False if it is gone or in use. */
  delete(namespace: string, thread: StoredThread, actor: Actor, operationId: string): Promise<boolean>;
  wasDeletedBy(namespace: string, operationId: string): Promise<boolean>;
}
