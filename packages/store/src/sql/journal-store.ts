import type { JournalStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { appendJournal } from './append-journal.ts';
import { claimRuns } from './claim-runs.ts';
import { closeRun } from './close-run.ts';
import { loadJournal } from './load-journal.ts';
import { readInbox } from './read-inbox.ts';
import { readReadyRuns } from './read-ready-runs.ts';
import { renewLeases } from './renew-leases.ts';
import { signalRun } from './signal-run.ts';
import { sweepRuns } from './sweep-runs.ts';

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
