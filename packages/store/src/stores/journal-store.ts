import type { JournalStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { appendJournal } from '../sql/append-journal.ts';
import { claimRuns } from '../sql/claim-runs.ts';
import { closeRun } from '../sql/close-run.ts';
import { loadJournal } from '../sql/load-journal.ts';
import { readInbox } from '../sql/read-inbox.ts';
import { readReadyRuns } from '../sql/read-ready-runs.ts';
import { renewLeases } from '../sql/renew-leases.ts';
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
