import type { JournalStore } from '@belay/runtime';
import type { Instruments } from './instruments.ts';

/** Counts what only the database can confirm: a run's one end, however it came, and a lease that was taken away. */
export function watchJournal(journal: JournalStore, { logger, metrics }: Instruments): JournalStore {
  const sweep: JournalStore['sweep'] = async (request) => {
    const swept = await journal.sweep(request);
    for (const { runId, namespace, wasLeased } of swept) {
      if (!wasLeased) continue;
      metrics?.recoveries.inc();
      logger.warn({ run_id: runId, namespace }, 'A run was taken from a worker whose lease had expired');
    }
    return swept;
  };
  if (!metrics) return { ...journal, sweep };
  const append: JournalStore['append'] = async (commits) => {
    const askedAt = performance.now();
    const results = await journal.append(commits);
    metrics.commitDuration.observe((performance.now() - askedAt) / 1000);
    for (const [index, result] of results.entries())
      if (result && commits[index]?.release?.kind === 'end') metrics.runsEnded.inc({ status: result.status });
    return results;
  };
  return { ...journal, sweep, append };
}
