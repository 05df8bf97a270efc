import type { JournalStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import { appendJournal } from '../sql/append-journal.ts';
import { claimRuns, closeRun, handBackRun, readReadyRuns, readStart, renewLeases } from '../sql/claim-runs.ts';
import { loadJournal, readInbox } from '../sql/read-journal.ts';
import { runWaits } from '../sql/run-keys.ts';
import { signalRun } from '../sql/signal-run.ts';
import { hasExpiredLease, sweepRuns } from '../sql/sweep-runs.ts';
import { lookForEvent } from './event-store.ts';

/** Signals come from requests too, so they cannot have the connections of `leases` or `work`. */
export function journalStore(leases: Database, work: Database, requests: Database): JournalStore {
  return {
    waits: runWaits(requests),
    claim: (runs, leaseMs) => claimRuns(work, runs, leaseMs),
    readStart: (run) => readStart(work, run),
    load: (run) => loadJournal(work, run),
    append: (commits) => appendJournal(leases, commits),
    renew: (held, leaseMs) => renewLeases(leases, held, leaseMs),
    readInbox: (run, after) => readInbox(work, run, after),
    signal: (run, event, closing, actor) => signalRun(requests, run, event, closing, actor),
    lookForEvent: (run, look) => lookForEvent(work, run, look),
    handBack: (lease) => handBackRun(work, lease),
    close: (lease) => closeRun(work, lease),
    ready: (except, limit) => readReadyRuns(work, except, limit),
    hasExpiredLease: (rootId) => hasExpiredLease(work, rootId),
    sweep: (request) => sweepRuns(work, request),
  };
}
