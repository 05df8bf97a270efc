import type { RunStatus } from '@belay/engine';
import type { RunKey, Wake } from './journal-store.ts';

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
  /** `version` is as in `Signalled`. */
  progress(run: RunKey): Promise<{ status: RunStatus; version: number } | null>;
  /** All that the run waits for, directly or not, from one consistent read. Runs that are ending are left out. */
  waitsOf(run: RunKey): Promise<Wait[]>;
}
