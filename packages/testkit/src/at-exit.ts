const pending = new Set<() => void>();

export function cleanUpAll(): void {
  // Latest first: a server ends before its folder is removed.
  const cleanUps = [...pending].toReversed();
  pending.clear();
  for (const cleanUp of cleanUps) cleanUp();
}

process.once('exit', cleanUpAll);
// Vitest ends a worker with a signal, which gives no `exit`, and runs no `afterAll` of a file that failed to load.
if (process.env.VITEST_WORKER_ID !== undefined) {
  process.once('SIGTERM', () => {
    cleanUpAll();
    process.kill(process.pid, 'SIGTERM');
  });
}

/** A net under explicit clean-up, for a process that exits early. Returns a function that takes it away again. */
export function atExit(cleanUp: () => void): () => void {
  pending.add(cleanUp);
  return () => void pending.delete(cleanUp);
}
