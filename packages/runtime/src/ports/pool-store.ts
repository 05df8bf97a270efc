import type { RunKey } from './journal-store.ts';
import type { CallLimits } from './server-settings.ts';

/** One attempt at a call that travels through a pool. */
export interface PoolCallKey extends RunKey {
  readonly ticket: string;
}

export interface Posted extends PoolCallKey {
  readonly path: string;
  readonly pool: string;
  readonly server: string;
  readonly tool: string;
  /** How far behind its turn it queues, so that a run with many calls lets others in between. */
  readonly handicapMs: number;
  /** JSON text: the call's target, and the command to send it. */
  readonly target: string;
  readonly send: string;
  readonly stop: boolean;
  /** The latest answer to a question that the tool asked, as JSON text. */
  readonly answer: string | null;
}

/** The next call of one namespace to one tool. */
export interface WaitingCall extends PoolCallKey {
  readonly server: string;
  readonly tool: string;
  readonly target: string;
  readonly planHash: string;
}

export interface Claiming {
  readonly server: CallLimits;
  readonly tool: CallLimits;
  readonly annotatedSafe: boolean;
  readonly leaseMs: number;
}

export interface StrandedCall extends PoolCallKey {
  readonly path: string;
  readonly pool: string;
  readonly wasClaimed: boolean;
  /** Null for a call that nobody has claimed. */
  readonly annotatedSafe: boolean | null;
}

/** Calls to servers that have a pool or a limit. Only the worker that claims one may make it, and it is claimed once. */
export interface PoolStore {
  /** Doing it again changes only `stop` and `answer`. True if the call was stopped before anyone claimed it. */
  post(call: Posted): Promise<boolean>;
  /** With `roots`, only the calls of those runs and their descendants. */
  waiting(server: string, roots: readonly string[] | null): Promise<WaitingCall[]>;
  /** Gives the command to send. Null if a limit is reached, or someone else was quicker. */
  claim(call: WaitingCall, claiming: Claiming): Promise<string | null>;
  /** Also says that the pools have a worker. Null for a claim that has been taken away. */
  renew(
    pools: readonly string[],
    calls: readonly PoolCallKey[],
    leaseMs: number,
  ): Promise<({ stop: boolean; answer: string | null } | null)[]>;
  /** Frees the call's slots. */
  finish(call: PoolCallKey): Promise<void>;
  /** Calls whose worker has stopped renewing them, and those that a quarantine or a migration has taken out of their queue. */
  abandoned(rootId: string | undefined): Promise<StrandedCall[]>;
  /** Calls that wait for one of these pools while it has no worker. Each is given once. */
  unserved(pools: readonly string[], rootId: string | undefined): Promise<StrandedCall[]>;
  /** Deletes some of the calls of runs that ended before any rate limit's window. Gives their number. */
  expire(limit: number): Promise<number>;
}
