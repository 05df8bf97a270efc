import type { Database } from '../database.ts';
import { type Claiming, claimCall } from '../sql/pools/claim-call.ts';
import { finishCall, renewCalls, withdrawCall } from '../sql/pools/keep-calls.ts';
import { type PoolCallKey, type Posted, postCall } from '../sql/pools/post-call.ts';
import { readWaitingCalls, type WaitingCall } from '../sql/pools/read-waiting-calls.ts';
import { abandonedCalls, expireCalls, type StuckCall, unservedCalls } from '../sql/pools/sweep-calls.ts';

/** Calls to servers that have a pool or a limit. Only the worker that claims one may make it, and it is claimed once. */
export class PoolStore {
  readonly #leases: Database;
  readonly #database: Database;

  constructor(leases: Database, database: Database) {
    this.#leases = leases;
    this.#database = database;
  }

  /** Posting a call again changes only `stop` and `answer`. True if the call was stopped before anyone claimed it. */
  post(call: Posted): Promise<boolean> {
    return postCall(this.#database, call);
  }

  /** With `roots`, only the calls of those runs and their descendants. */
  waiting(server: string, roots: readonly string[] | null): Promise<WaitingCall[]> {
    return readWaitingCalls(this.#database, server, roots);
  }

  /** Gives the command to send. Null if a limit is reached, or another worker claimed the call first. */
  claim(call: WaitingCall, claiming: Claiming): Promise<string | null> {
    return claimCall(this.#database, call, claiming);
  }

  /** Also records that the pools have a worker. Gives null for a claim that has been taken away. */
  renew(pools: readonly string[], calls: readonly PoolCallKey[], leaseMs: number) {
    return renewCalls(this.#leases, pools, calls, leaseMs);
  }

  /** Takes a call out of its queue, so that no worker makes it. False if it was not waiting. */
  withdraw(call: PoolCallKey, leaseMs: number): Promise<boolean> {
    return withdrawCall(this.#database, call, leaseMs);
  }

  /** Frees the call's slots. */
  finish(call: PoolCallKey): Promise<void> {
    return finishCall(this.#database, call);
  }

  /** Calls whose worker has stopped renewing them, and those that a quarantine or a migration has taken out of their queue. */
  abandoned(rootId: string | undefined): Promise<StuckCall[]> {
    return abandonedCalls(this.#database, rootId);
  }

  /** Calls that wait for one of these pools while it has no worker. Each call is returned only once. */
  unserved(pools: readonly string[], rootId: string | undefined): Promise<StuckCall[]> {
    return unservedCalls(this.#database, pools, rootId);
  }

  /** Deletes some of the calls of runs that ended too long ago to count against a rate limit. Gives their number. */
  expire(limit: number): Promise<number> {
    return expireCalls(this.#database, limit);
  }
}
