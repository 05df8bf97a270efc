const pending = new Set<() => void>();

process.once('exit', () => {
  // Latest first: a server ends before its folder is removed.
  for (const cleanUp of [...pending].toReversed()) cleanUp();
});

/** A net under explicit clean-up, for a process that exits early. Returns a function that takes it away again. */
export function atExit(cleanUp: () => void): () => void {
  pending.add(cleanUp);
  return () => void pending.delete(cleanUp);
}
