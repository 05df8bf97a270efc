// A worker whose lease has run out must not begin a request, since another may be about to find that the call never
// happened. A request can wait long for its connection, so the lease is checked again at the last moment.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { CallRequest } from '@belay/runtime';

export const LEASE_RAN_OUT = {
  kind: 'not_sent',
  message: "The worker's lease ran out before it sent the call.",
} as const;

/** The SDKs lie between a call and its HTTP request, and pass nothing of ours along. */
const pending = new AsyncLocalStorage<{ mayWrite: CallRequest['mayWrite'] }>();

/** Has the first HTTP request that `send` makes checked. Later ones only resume or answer what that one began. */
export function withWriteCheck<Sent>(mayWrite: CallRequest['mayWrite'], send: () => Sent): Sent {
  return mayWrite ? pending.run({ mayWrite }, send) : send();
}

export function takeWriteCheck(): CallRequest['mayWrite'] {
  const check = pending.getStore();
  const mayWrite = check?.mayWrite;
  if (check) check.mayWrite = undefined;
  return mayWrite;
}
