import type { ClaimedRun, Committed, Signals } from '@belay/runtime';

/** Tells a child's parent when the child starts or stops waiting for someone, after the commit that records it. */
export class ParentInformer {
  readonly #signals: Signals;
  readonly #run: ClaimedRun;
  /** The inbox's length when the parent was last told that the child waits. A later signal tells the parent that it no longer does. */
  #reportedWaitingAt: number | undefined;

  constructor(signals: Signals, run: ClaimedRun) {
    this.#signals = signals;
    this.#run = run;
  }

  /** Whether the parent has yet to be told. The child is not parked until it has been, so that a crash cannot lose the news. */
  hasUnreportedChange(waiting: boolean, inboxCount: number): boolean {
    const { parentCall, mayBeFollowed = false } = this.#run;
    return (parentCall !== null || mayBeFollowed) && this.#reportedWaitingAt !== (waiting ? inboxCount : undefined);
  }

  /** After a commit: the background task that tells the parent, or nothing if the parent knows already. */
  news({ status, inboxCount }: Committed, journalSeq: number): (() => Promise<void>) | undefined {
    const waiting = status === 'waiting';
    if (!this.hasUnreportedChange(waiting, inboxCount)) return undefined;
    this.#reportedWaitingAt = waiting ? inboxCount : undefined;
    return () => this.#signals.tellParent(this.#run.namespace, this.#run, waiting, inboxCount + journalSeq);
  }
}
