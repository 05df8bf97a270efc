import type { RunEvent, RunRecord, RunStatus } from '@belay/engine';
import {
  type ClaimedRun,
  type Commit,
  type Committed,
  decodeEvents,
  type ItemClosing,
  type JournalEntry,
  type Lease,
  type OpenedItem,
  type Signalled,
  type Wake,
} from '@belay/runtime';

export const RUN = { runId: '00000000-0000-4000-8000-000000000001', namespace: 'default' };
const NO_FAMILY = { ancestors: [], parentCall: null };
/** A ready run that no worker has claimed by then is woken again. */
const WAKE_DUE_MS = 2000;

/** All that was stored for the run, and what the store saw on the way. */
export class Journal {
  readonly events: RunEvent[] = [];
  readonly records: RunRecord[] = [];
  readonly inbox: RunEvent[] = [];
  inboxConsumed = 0;
  /** They came after the run's end, or for a work item that was closed. */
  readonly refusedSignals: RunEvent[] = [];
  /** By the number of events that each one covers. */
  readonly snapshotsLoaded = new Map<number, string>();
  commitsFenced = 0;
  commitsRepeated = 0;
  parksRefused = 0;
}

/** The rows of one run that has no family. Each method does what its statement in packages/store/src/sql does. */
export class MemoryStore {
  readonly journal = new Journal();
  readonly #onItemOpened: (item: OpenedItem) => void;
  readonly #entries: JournalEntry[] = [];
  readonly #isItemOpen = new Map<string, boolean>();
  #snapshot: { text: string; seq: number; events: number } | undefined;
  #state: 'ready' | 'leased' | 'parked' | 'ended' = 'ready';
  #status: RunStatus = 'queued';
  #compensation: Commit['compensation'];
  #epoch = 0;
  #recoveries = 0;
  #generation = 0;
  #dueAt: number | null = Date.now() + WAKE_DUE_MS;

  constructor(onItemOpened: (item: OpenedItem) => void) {
    this.#onItemOpened = onItemOpened;
  }

  get hasEnded(): boolean {
    return this.#state === 'ended';
  }

  /** Parked with no timer. */
  get waitsForSignal(): boolean {
    return this.#state === 'parked' && this.#dueAt === null;
  }

  /** The epoch of the worker that holds the run, if one does. */
  get holder(): number | undefined {
    return this.#state === 'leased' ? this.#epoch : undefined;
  }

  claim(leaseMs: number): ClaimedRun | null {
    if (this.#state !== 'ready') return null;
    this.#state = 'leased';
    this.#dueAt = Date.now() + leaseMs;
    return {
      ...RUN,
      ...NO_FAMILY,
      epoch: ++this.#epoch,
      recoveries: this.#recoveries,
      journalSeq: this.#entries.length,
      inboxCount: this.journal.inbox.length,
      inboxConsumed: this.journal.inboxConsumed,
      hasEnded: false,
      planHash: 'plan',
      bytes: 0,
      start: { input: '{}', inheritance: null },
      job: null,
      startedBy: 'ada',
      startedById: null,
      workflowId: 'simulated',
      contextId: null,
      quarantinedAt: null,
      traceparent: null,
    };
  }

  load(): { snapshot: string | null; entries: JournalEntry[] } {
    const snapshot = this.#snapshot;
    if (snapshot) this.journal.snapshotsLoaded.set(snapshot.events, snapshot.text);
    return { snapshot: snapshot?.text ?? null, entries: this.#entries.slice(snapshot?.seq ?? 0) };
  }

  append(commit: Commit): Committed | null {
    const { journal } = this;
    const { epoch, afterSeq, entry, snapshot, release } = commit;
    const seq = afterSeq + (entry ? 1 : 0);
    if (epoch !== this.holder || ![afterSeq, seq].includes(this.#entries.length)) {
      if (epoch < this.#epoch) journal.commitsFenced++;
      return null;
    }
    if (entry && this.#entries.length === seq) journal.commitsRepeated++;
    else if (entry) {
      this.#entries.push(entry);
      journal.events.push(...decodeEvents(entry));
      journal.records.push(...JSON.parse(entry.records));
    }
    if (snapshot !== null) this.#snapshot = { text: snapshot, seq, events: journal.events.length };
    journal.inboxConsumed = commit.inboxConsumed;
    if (commit.progressed) this.#recoveries = 0;
    this.#compensation = commit.compensation;
    this.#writeItems(commit);

    const hasUnread = journal.inbox.length !== commit.inboxConsumed;
    if (release?.kind === 'end') {
      [this.#state, this.#status, this.#dueAt, this.#snapshot] = ['ended', commit.status, null, undefined];
    } else if (this.#status !== 'cancelling' || (commit.compensation === 'undoing' && !hasUnread)) {
      this.#status = commit.status === 'waiting' && hasUnread ? 'running' : commit.status;
    }
    if (release?.kind === 'park' && hasUnread) journal.parksRefused++;
    else if (release?.kind === 'park') {
      this.#state = 'parked';
      this.#dueAt = release.wakeInMs === null ? null : Date.now() + release.wakeInMs;
    }
    return { inboxCount: journal.inbox.length, released: this.#state !== 'leased', status: this.#status };
  }

  /** A lease that has expired but not been swept is still its holder's. */
  renew({ epoch }: Lease, leaseMs: number): { inboxCount: number } | null {
    if (epoch !== this.holder) return null;
    this.#dueAt = Date.now() + leaseMs;
    return { inboxCount: this.journal.inbox.length };
  }

  readInbox(after: number): RunEvent[] {
    return this.journal.inbox.slice(after);
  }

  signal(event: RunEvent, closing?: ItemClosing): Signalled | null {
    const { inbox, refusedSignals } = this.journal;
    const was = this.#status;
    if (
      this.hasEnded ||
      (closing && (!this.#isItemOpen.get(closing.id) || (was === 'cancelling' && this.#compensation !== 'undoing')))
    ) {
      refusedSignals.push(event);
      return null;
    }
    if (closing) this.#isItemOpen.set(closing.id, false);
    inbox.push(JSON.parse(JSON.stringify(event)));
    if (event.type === 'cancel_requested') this.#status = 'cancelling';
    else if (was === 'waiting') this.#status = 'running';
    if (this.#state === 'parked') this.#makeReady();
    const wake = this.#state === 'ready' ? { ...RUN, generation: this.#generation } : null;
    return { ...NO_FAMILY, wake, wasWaiting: was === 'waiting', version: inbox.length + this.#entries.length };
  }

  /** Taking a lease away raises the epoch, which fences its holder. */
  sweep(): Wake[] {
    if (this.#dueAt === null || this.#dueAt > Date.now()) return [];
    if (this.#state === 'leased') {
      this.#epoch++;
      this.#recoveries++;
    }
    this.#makeReady();
    return [{ ...RUN, generation: this.#generation }];
  }

  #makeReady(): void {
    this.#state = 'ready';
    this.#generation++;
    this.#dueAt = Date.now() + WAKE_DUE_MS;
  }

  #writeItems({ opened, closed }: Commit): void {
    for (const item of opened) {
      if (this.#isItemOpen.has(item.id)) continue;
      this.#isItemOpen.set(item.id, item.status === 'open');
      if (item.status === 'open') this.#onItemOpened(item);
    }
    for (const { id } of closed) this.#isItemOpen.set(id, false);
  }
}
