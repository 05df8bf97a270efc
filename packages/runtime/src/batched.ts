/**
 * Turns a function of many into a function of one. Whatever arrives while a flush is in flight shares the next, so
 * batches grow with the load and a lone item waits for no timer.
 */
export function batched<Item, Result>(
  flush: (items: Item[]) => Promise<readonly Result[] | void>,
  most = 64,
): (item: Item) => Promise<Result | null> {
  const waiting: { item: Item; resolve: (result: Result | null) => void; reject: (error: unknown) => void }[] = [];
  let flushing = false;

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, most);
      try {
        const results = await flush(batch.map(({ item }) => item));
        for (const [index, { resolve }] of batch.entries()) resolve(results?.[index] ?? null);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    flushing = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!flushing) setImmediate(() => void drain());
      flushing = true;
    });
}
