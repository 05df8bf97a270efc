import type { JournalStore } from '@belay/runtime';

/** Gives a worker its journal, and the check that fails while it cannot renew leases through it. */
export function watchRenewals(
  journal: JournalStore,
  leaseMs: number,
): { journal: JournalStore; check: () => Promise<void> } {
  let askedAt: number | undefined;
  let failure: { error: unknown; at: number } | undefined;
  const renew: JournalStore['renew'] = async (...request) => {
    askedAt = performance.now();
    try {
      const results = await journal.renew(...request);
      failure = undefined;
      return results;
    } catch (error) {
      failure = { error, at: performance.now() };
      throw error;
    } finally {
      askedAt = undefined;
    }
  };
  const check = async () => {
    const now = performance.now();
    if (askedAt !== undefined && now - askedAt > leaseMs / 2) throw new Error('A renewal of leases hangs.');
    // A worker that has lost all its runs renews nothing, so its last failure must not count for ever.
    if (failure && now - failure.at < leaseMs) throw failure.error;
    await journal.renew([], leaseMs);
  };
  return { journal: { ...journal, renew }, check };
}
