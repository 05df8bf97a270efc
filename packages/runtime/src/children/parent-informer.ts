import type { ClaimedRun, Committed } from '../ports/journal-store.ts';
import type { Signals } from '../scheduling/signals.ts';

/** Keeps a child's parent told of whether the child waits for someone, as that is committed. */
export class ParentInformer {
  readonly #signals: Signals;
  readonly #run: ClaimedRun;
  /** The inbox's length when the parent was last told that the child waits. Any later signal has taken that back. */
  #toldWaitingAt: number | undefined;

  constructor(signals: Signals, run: ClaimedRun) {
    this.#signals = signals;
    this.#run = run;
  }

  /** A child is not parked while its parent lacks this news, so that a crash cannot lose it. */
  isBehind(waiting: boolean, inboxCount: number): boolean {
    return this.#run.parentCall !== null && this.#toldWaitingAt !== (waiting ? inboxCount : undefined);
  }

  /** The errand to run after a commit, if there is news. */
  news({ status, inboxCount }: Committed, journalSeq: number): (() => Promise<void>) | undefined {
    const waiting = status === 'waiting';
    if (!this.isBehind(waiting, inboxCount)) return undefined;
    this.#toldWaitingAt = waiting ? inboxCount : undefined;
    return () => this.#signals.tellParent(this.#run.namespace, this.#run, waiting, inboxCount + journalSeq);
  }
}
