import { EventStore, Logger, type Repetition, repeat, Signals, tellRuns } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const TELL_EVERY_MS = 1000;
const EVENTS_PER_ROUND = 10;
const REMOVE_EVERY_MS = 15_000;
const REMOVED_PER_BATCH = 5000;

/** Tells the waiting runs that an event's sender did not get to, and removes the events that no run can take. */
@Injectable()
export class EventsService implements OnApplicationBootstrap, OnModuleDestroy {
  #loops: Repetition[] = [];

  constructor(
    private readonly store: EventStore,
    private readonly signals: Signals,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const { store, signals, logger } = this;
    this.#loops = [
      repeat('Telling runs of events', TELL_EVERY_MS, logger, async () => {
        const events = await store.claimUntold(EVENTS_PER_ROUND);
        for (const event of events) await tellRuns(store, signals, event);
        return events.length > 0;
      }),
      repeat('Removing events', REMOVE_EVERY_MS, logger, async () => {
        let hasMore = false;
        for (const namespace of await store.namespaces())
          if ((await store.removeUnwanted(namespace, REMOVED_PER_BATCH)) === REMOVED_PER_BATCH) hasMore = true;
        return hasMore;
      }),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.#loops.map((loop) => loop.stop()));
  }
}
