import {
  compensationOf,
  type Denial,
  type RunEvent,
  type RunRecord,
  type RunState,
  writeSnapshot,
} from '@belay/engine';
import {
  auditEntry,
  type ClaimedRun,
  type Commit,
  encodeEntry,
  type NewAuditEntry,
  type OpenedItem,
  type Release,
  type StoredRequest,
  toolOf,
  workItemId,
} from '@belay/runtime';
import type { Restored } from './restore.ts';

/**
 * A snapshot is written once replay would read more than this, and more than the last snapshot held. The limit is lower
 * for a run that parks, which is sure to be replayed. A run that goes on is replayed only after a crash.
 */
export const LEAST_REPLAY_BYTES = { parking: 128 * 1024, goingOn: 2 * 1024 * 1024 };
/** Activations that leave no record still take time to replay. */
const BYTES_PER_ACTIVATION = 32;

/** Gathers what a run has done since its last commit, and packs it into the next. */
export class CommitBuilder {
  inboxConsumed: number;
  readonly #run: ClaimedRun;
  readonly #leastReplayBytes: typeof LEAST_REPLAY_BYTES;
  #seq: number;
  #events: RunEvent[] = [];
  #records: RunRecord[] = [];
  #denials: Denial[] | undefined;
  /** Events of the commit that is in flight. */
  #taken: RunEvent[] = [];
  #takenRecords: RunRecord[] = [];
  #snapshotBytes: number;
  #replayBytes: number;
  #activations: number;
  readonly #inputBytes: number;
  /** The run's count of its results' bytes, as of the last commit that was written and the last that was taken. */
  #resultBytes: { written: number; taken: number };

  constructor(run: ClaimedRun, restored: Restored, leastReplayBytes: typeof LEAST_REPLAY_BYTES) {
    this.#run = run;
    this.#leastReplayBytes = leastReplayBytes;
    this.#seq = run.journalSeq;
    this.inboxConsumed = run.inboxConsumed;
    this.#snapshotBytes = restored.snapshotBytes;
    this.#replayBytes = restored.replayedBytes;
    this.#activations = restored.state.activations;
    this.#inputBytes = restored.start.input.length;
    this.#resultBytes = { written: restored.state.bytes, taken: restored.state.bytes };
  }

  get isEmpty(): boolean {
    return this.#events.length === 0;
  }

  /** The journal's length, as far as it is known to be committed. */
  get seq(): number {
    return this.#seq;
  }

  /** About how much it takes to hold the run, but for what is not yet committed. A snapshot has the input in it. */
  storedBytes(): number {
    const { written, taken } = this.#resultBytes;
    return Math.max((this.#snapshotBytes || this.#inputBytes) + this.#replayBytes - (taken - written), 0);
  }

  unrecordedBytes({ bytes }: RunState): number {
    return bytes - this.#resultBytes.written;
  }

  get uncommitted(): RunEvent[] {
    return [...this.#taken, ...this.#events];
  }

  add(event: RunEvent, records: readonly RunRecord[], denials?: readonly Denial[]): void {
    this.#events.push(event);
    for (const record of records) this.#records.push(record);
    if (!denials) return;
    this.#denials ??= [];
    this.#denials.push(...denials);
  }

  take(state: RunState, release: Release | null): Commit {
    const records = this.#records;
    this.#takenRecords = records;
    const entry = this.isEmpty ? null : encodeEntry(this.#events, records);
    [this.#taken, this.#events, this.#records] = [this.#events, [], []];
    this.#replayBytes += entry ? entry.events.length + entry.records.length : 0;
    this.#replayBytes += (state.activations - this.#activations) * BYTES_PER_ACTIVATION;
    this.#activations = state.activations;
    this.#resultBytes.taken = state.bytes;
    const { runId, namespace, epoch } = this.#run;
    return {
      runId,
      namespace,
      epoch,
      afterSeq: this.#seq,
      entry,
      snapshot: entry && release?.kind !== 'end' ? this.#snapshotIfDue(state, release ? 'parking' : 'goingOn') : null,
      status: state.status,
      steps: state.steps,
      usage: state.usage ? JSON.stringify(state.usage) : undefined,
      compensation: compensationOf(state),
      inboxConsumed: this.inboxConsumed,
      progressed: records.some(({ type }) => type === 'step_ended' || type === 'item_opened'),
      ...itemChanges(runId, records),
      denials: this.#takeDenials(),
      release,
    };
  }

  /** Gives the records that are now committed. */
  confirm(): readonly RunRecord[] {
    if (this.#taken.length > 0) this.#seq++;
    this.#taken = [];
    this.#resultBytes.written = this.#resultBytes.taken;
    return this.#takenRecords.splice(0);
  }

  /** Each is known by its place in the journal, so a commit that is sent again adds none. */
  #takeDenials(): NewAuditEntry[] | undefined {
    const denials = this.#denials;
    if (!denials) return undefined;
    this.#denials = undefined;
    const { runId, startedBy: name, startedById: id } = this.#run;
    return denials.map(({ call, ...denial }, index) => {
      const details = { ...denial, tool: toolOf(call), arguments: call.arguments };
      return auditEntry({ name, id }, 'call.denied', runId, details, `${runId}/${this.#seq}/${index}`);
    });
  }

  /** Growing the interval with the snapshot keeps the cost of all snapshots in line with the run's length. */
  #snapshotIfDue(state: RunState, when: keyof typeof LEAST_REPLAY_BYTES): string | null {
    if (this.#replayBytes < Math.max(this.#leastReplayBytes[when], this.#snapshotBytes)) return null;
    const snapshot = writeSnapshot(state);
    this.#snapshotBytes = snapshot.length;
    this.#replayBytes = 0;
    return snapshot;
  }
}

/** One statement cannot update a row that it inserts, so an item that opens and closes here is inserted closed. */
function itemChanges(runId: string, records: readonly RunRecord[]): Pick<Commit, 'opened' | 'closed'> {
  const opened = new Map<number, OpenedItem>();
  const closed: Commit['closed'][number][] = [];
  const inserted = new Set<number>();
  for (const record of records) {
    if (record.type === 'item_opened' || record.type === 'item_raised') {
      if (record.type === 'item_opened') inserted.add(record.item);
      const { item: number, kind, id: step, path, prompt, data, schema, approvers, rules, remindMs, carried } = record;
      const request = JSON.stringify({
        // The database's `note_consent` trigger expects these two first.
        consent: record.consent,
        step,
        path,
        prompt,
        data,
        schema,
        approvers,
        rules,
        remindMs,
        carried,
      } satisfies StoredRequest);
      opened.set(number, { id: workItemId(runId, number), number, kind, status: 'open', request });
    } else if (record.type === 'item_closed') {
      const fresh = opened.get(record.item);
      if (fresh && inserted.has(record.item)) opened.set(record.item, { ...fresh, status: record.status });
      else {
        opened.delete(record.item);
        closed.push({ id: workItemId(runId, record.item), status: record.status });
      }
    }
  }
  return { opened: [...opened.values()], closed };
}
