import type { RunKey } from '@belay/runtime';
import type { TestStore } from './test-store.ts';

/** Posts a call to the ledger's `effect` under that server's name, and gives it as a worker would find it. */
export async function postCall(db: TestStore, run: RunKey, server: string, ticket: string, more = {}) {
  const { tool = 'effect', values = {}, queueDelayMs = 0, stop = false } = more;
  const target = JSON.stringify({ kind: 'tool', server: 'ledger', tool });
  const send = JSON.stringify({ path: ticket, step: ticket, ticket, arguments: values, envSlots: [], attempt: 1 });
  const call = { ...run, ticket, path: ticket, pool: 'eu', server, tool, target, send };
  await db.store.pools.post({ ...call, queueDelayMs, stop, answer: null });
  return call;
}
