/** Keeps `inFlight` tasks going, for a count or while `more` says so. Gives the seconds that it took and each task's milliseconds. */
export async function drive(more: number | (() => boolean), inFlight: number, task: (n: number) => Promise<void>) {
  const latencies: number[] = [];
  let next = 0;
  const began = performance.now();
  const lane = async () => {
    while (typeof more === 'number' ? next < more : more()) {
      const started = performance.now();
      await task(next++);
      latencies.push(performance.now() - started);
    }
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
  return { seconds: (performance.now() - began) / 1000, latencies };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export function figure(value: number, digits = 0): string {
  return value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}
