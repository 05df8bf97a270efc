import type { RunEvent } from '@belay/engine';
import { messageOf } from '@belay/workflow-model';
import { batched } from '../batched.ts';
import type { ItemClosing, JournalStore, RunKey, Wake } from '../ports/journal-store.ts';
import type { LiveBus } from '../ports/live-bus.ts';
import type { Logger } from '../ports/logger.ts';
import type { WakeQueue } from '../ports/wake-queue.ts';

/** Gets a run's attention. The database is told first; the wake or the hint after it only saves time. */
export class Signals {
  readonly #store: JournalStore;
  readonly #bus: LiveBus;
  readonly #enqueue: (wake: Wake) => Promise<unknown>;

  constructor(store: JournalStore, queue: WakeQueue, bus: LiveBus, logger: Logger) {
    this.#store = store;
    this.#bus = bus;
    this.#enqueue = batched(
      (wakes: Wake[]) =>
        queue
          .add(wakes)
          .catch((error) => logger.debug({ reason: messageOf(error) }, 'Wakes were left to the scheduler')),
      500,
    );
  }

  wake(wake: Wake): void {
    void this.#enqueue(wake);
  }

  /** False if the run has ended, or the item to close is no longer open. */
  async send(run: RunKey, event: RunEvent, closing?: ItemClosing): Promise<boolean> {
    const delivery = await this.#store.signal(run, event, closing);
    if (delivery?.wake) this.wake(delivery.wake);
    else if (delivery) this.#bus.publish([{ type: 'signalled', runId: run.runId }]);
    return delivery !== null;
  }
}
