import { isOutage } from './outage.ts';

const OVERDUE_MS = 1000;
/** Limits concurrent flushes, so that a slow database is not given another connection every second. */
const MOST_IN_FLIGHT = 2;

interface Waiter<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result | null) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Wraps a function that handles a batch as one that takes a single item. Items that arrive during a flush go into the
 * next one, so batches grow with the load and a lone item waits for no timer. If a flush fails, except by an outage,
 * its items are tried one by one, so that a bad item fails no other. A failed flush must therefore have had no effect.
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
    // If this flush hangs, as on a dead connection, let the next one start without waiting for it.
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
