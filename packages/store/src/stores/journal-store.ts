import type { JournalStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { appendJournal } from '../sql/append-journal.ts';
import { claimRuns, closeRun, readReadyRuns, renewLeases } from '../sql/claim-runs.ts';
import { loadJournal, readInbox } from '../sql/read-journal.ts';
import { signalRun } from '../sql/signal-run.ts';
import { sweepRuns } from '../sql/sweep-runs.ts';

export function journalStore(database: Database): JournalStore {
  return {
    claim: (runs, leaseMs) => claimRuns(database, runs, leaseMs),
    load: (run) => loadJournal(database, run),
    append: (commits) => appendJournal(database, commits),
    renew: (leases, leaseMs) => renewLeases(database, leases, leaseMs),
    readInbox: (run, after) => readInbox(database, run, after),
    signal: (run, event, closing) => signalRun(database, run, event, closing),
    close: (lease) => closeRun(database, lease),
    ready: (except, limit) => readReadyRuns(database, except, limit),
    sweep: (request) => sweepRuns(database, request),
  };
}
