import type { RunEvent } from '@belay/engine';
import { messageOf } from '@belay/workflow-model';
import { type Actor } from '../audit/audit-entry.ts';
import { batched } from '../batched.ts';
import type { ItemClosing, JournalStore, Lineage, RunKey, Wake } from '../ports/journal-store.ts';
import type { LiveBus, WakeQueue } from '../ports/queue.ts';
import type { Logger } from '../ports/telemetry.ts';
import { outsideRequest } from '../request-memory.ts';

/**
 * Sends events to runs, and wakes them. The event is committed to the run's inbox first. The wake or live event after
 * that only saves time, and may be lost.
 */
export class Signals {
  readonly #store: JournalStore;
  readonly #bus: LiveBus;
  readonly #enqueue: (wake: Wake) => Promise<unknown>;

  constructor(store: JournalStore, queue: WakeQueue, bus: LiveBus, logger: Logger) {
    this.#store = store;
    this.#bus = bus;
    const enqueue = batched(
      (wakes: Wake[]) =>
        queue
          .add(wakes)
          .catch((error) => logger.debug({ reason: messageOf(error) }, 'Wakes were left to the scheduler')),
      500,
    );
    // A worker in this process may take the wake directly.
    this.#enqueue = (wake) => outsideRequest(() => enqueue(wake));
  }

  /** Queues the first wake of a run whose row has just been committed. */
  wakeNew({ runId, namespace }: RunKey): void {
    void this.#enqueue({ runId, namespace, generation: 0 });
  }

  wake(wake: Wake): void {
    void this.#enqueue(wake);
  }

  /** False if the run has ended. With an `actor` the cancel is somebody's act, and goes in the audit log. */
  cancel(run: RunKey, by: string, compensate = true, actor?: Actor): Promise<boolean> {
    return this.send(
      run,
      { type: 'cancel_requested', by, ...(!compensate && { compensate }), at: Date.now() },
      undefined,
      actor,
    );
  }

  /** False if the run has ended, or the item to close is no longer open. */
  async send(run: RunKey, event: RunEvent, closing?: ItemClosing, actor?: Actor): Promise<boolean> {
    const signalled = await this.#store.signal(run, event, closing, actor);
    if (signalled?.wake) void this.#enqueue(signalled.wake);
    else if (signalled) outsideRequest(() => this.#bus.publish([{ type: 'signalled', runId: run.runId }]));
    // Tell the parent at once that its child has stopped waiting. Otherwise whoever answered the child's work item
    // could still see the parent as waiting.
    if (signalled?.wasWaiting)
      await this.tellParent(run.namespace, { ...signalled, runId: run.runId }, false, signalled.version);
    return signalled !== null;
  }

  /**
   * Signals a run's parent, and the runs that follow it, that it has started or stopped waiting for someone.
   */
  async tellParent(
    namespace: string,
    child: Lineage & { runId: string },
    waiting: boolean,
    version: number,
  ): Promise<void> {
    const parent = parentOf(namespace, child);
    if (parent)
      await this.send(parent.run, { type: 'remote_waiting', ...parent.call, waiting, version, at: Date.now() });
    if (!child.mayBeFollowed) return;
    for (const { parentId, parentCall } of await this.#store.waits.followers({ runId: child.runId, namespace })) {
      const call: ParentCall = JSON.parse(parentCall);
      await this.send(
        { runId: parentId, namespace },
        { type: 'remote_waiting', ...call, waiting, version, at: Date.now() },
      );
    }
  }
}

export interface ParentCall {
  readonly path: string;
  readonly round: number;
}

export function parentOf(
  namespace: string,
  { ancestors, parentCall }: Lineage,
): { run: RunKey; call: ParentCall } | undefined {
  const runId = ancestors.at(-1);
  if (runId === undefined || parentCall === null) return undefined;
  const call: ParentCall = JSON.parse(parentCall);
  return { run: { runId, namespace }, call };
}
