/** Runs tasks together until one ends or fails, then stops the others and waits for them. */
export async function firstOf(given: AbortSignal, ...tasks: ((signal: AbortSignal) => Promise<void>)[]): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([given, over.signal]);
  const running = tasks.map((task) => task(signal));
  try {
    await Promise.race(running);
  } finally {
    over.abort();
    await Promise.allSettled(running);
  }
}
