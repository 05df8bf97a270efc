import { isOutage } from './outage.ts';

const OVERDUE_MS = 1000;
/** So that a database that is only slow is not given a new connection every second. */
const MOST_IN_FLIGHT = 2;

interface Waiter<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result | null) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Turns a function of many into a function of one. Whatever arrives while a flush is in flight shares the next, so
 * batches grow with the load and a lone item waits for no timer. Unless there is an outage, a flush that fails must
 * have done nothing: its items are then tried singly, so that one caller's fault fails no other.
 */
export function batched<Item, Result>(
  flush: (items: Item[]) => Promise<readonly Result[] | void>,
  most = 64,
): (item: Item) => Promise<Result | null> {
  const waiting: Waiter<Item, Result>[] = [];
  let inFlight = 0;
  let overdue = 0;

  async function send(batch: readonly Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await flush(batch.map(({ item }) => item));
      for (const [index, { resolve }] of batch.entries()) resolve(results?.[index] ?? null);
    } catch (error) {
      if (batch.length > 1 && !isOutage(error)) for (const waiter of batch) await send([waiter]);
      else for (const { reject } of batch) reject(error);
    }
  }

  async function sendNext(): Promise<void> {
    if (waiting.length === 0 || inFlight > overdue || inFlight === MOST_IN_FLIGHT) return;
    inFlight += 1;
    let isOverdue = false;
    // One connection that has gone silent must not hold up those who came later.
    const timer = setTimeout(() => {
      isOverdue = true;
      overdue += 1;
      void sendNext();
    }, OVERDUE_MS).unref();
    await send(waiting.splice(0, most));
    clearTimeout(timer);
    inFlight -= 1;
    if (isOverdue) overdue -= 1;
    void sendNext();
  }

  return (item) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ item, resolve, reject }) === 1) setImmediate(() => void sendNext());
    });
}
