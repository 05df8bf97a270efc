// A worker whose lease has run out must not begin a request, since another may be about to find that the call never
// happened. A request can wait long for its connection or its token, so the lease is checked again at the last moment.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { CallRequest } from '@belay/runtime';

export const LEASE_RAN_OUT = {
  kind: 'not_sent',
  message: "The worker's lease ran out before it sent the call.",
} as const;

export interface WriteCheck {
  readonly mayWrite: CallRequest['mayWrite'];
  /** The request is unsent or was turned down, and waits for an OAuth token. */
  awaitsToken?: boolean;
}

/** The SDKs lie between a call and its HTTP request, and pass nothing of ours along. */
const pending = new AsyncLocalStorage<{ check: WriteCheck | undefined }>();
const leaseQuery = new AsyncLocalStorage<() => Promise<boolean>>();

/** Has the first HTTP request that `send` makes checked. Later ones only resume or answer what that one began. */
export function withWriteCheck<Sent>(check: WriteCheck | undefined, send: () => Sent): Sent {
  return check ? pending.run({ check }, send) : send();
}

export function takeWriteCheck(): WriteCheck | undefined {
  const store = pending.getStore();
  const check = store?.check;
  if (store) store.check = undefined;
  return check;
}

/** A request that timed out or was stopped while it waited for a token has had no effect. */
export function unsentIfAwaitingToken<Ending extends object>(check: WriteCheck | undefined, ending: Ending) {
  const wasCutShort = 'kind' in ending && (ending.kind === 'timed_out' || ending.kind === 'interrupted');
  if (!check?.awaitsToken || !wasCutShort) return ending;
  return { kind: 'not_sent', message: 'The call was not made, since its OAuth token did not come in time.' } as const;
}

/** For a call whose lease another worker holds. `ask` asks that one, after the call has waited for a token. */
export function withLeaseQuery<Sent>(ask: () => Promise<boolean>, send: () => Sent): Sent {
  return leaseQuery.run(ask, send);
}

export async function stillHoldsLease(): Promise<boolean> {
  return (await leaseQuery.getStore()?.()) ?? true;
}
