import type { PoolStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { claimCall } from '../sql/pools/claim-call.ts';
import { finishCall, renewCalls } from '../sql/pools/keep-calls.ts';
import { postCall } from '../sql/pools/post-call.ts';
import { readWaitingCalls } from '../sql/pools/read-waiting-calls.ts';
import { abandonedCalls, expireCalls, unservedCalls } from '../sql/pools/sweep-calls.ts';

export function poolStore(database: Database): PoolStore {
  return {
    post: (call) => postCall(database, call),
    waiting: (server, roots) => readWaitingCalls(database, server, roots),
    claim: (call, claiming) => claimCall(database, call, claiming),
    renew: (pools, calls, leaseMs) => renewCalls(database, pools, calls, leaseMs),
    finish: (call) => finishCall(database, call),
    abandoned: (rootId) => abandonedCalls(database, rootId),
    unserved: (pools, rootId) => unservedCalls(database, pools, rootId),
    expire: (limit) => expireCalls(database, limit),
  };
}
