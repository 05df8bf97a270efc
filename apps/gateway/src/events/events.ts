import { setTimeout as sleep } from 'node:timers/promises';
import {
  EventStore,
  Idempotency,
  Logger,
  type Principal,
  requireScope,
  SecretGuard,
  Signals,
  tellRuns,
  writeBounded,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, type EventAddress, type Json, messageOf, readEventAddress } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

/** A full store is searched for unwanted events at most this often, since its senders keep trying. */
const MAKE_ROOM_EVERY_MS = 1000;
const REMOVED_FOR_ROOM = 5000;
/** Runs and events are stamped to the millisecond. This pause gives a run that is started after the reply a later stamp. */
const CLOCK_TICK_MS = 2;

interface Sending extends EventAddress {
  readonly id: string;
  readonly namespace: string;
  readonly data: Json;
  readonly isDelivery?: boolean;
}

interface Room {
  readonly isMade: boolean;
  /** If none could be made, the run that is most to blame. */
  readonly keeper?: string | null;
}

/** Takes events from callers and from webhooks. An event is accepted once its row is committed. */
@Injectable()
export class Events {
  readonly #makingRoom = new Map<string, Promise<Room>>();

  constructor(
    private readonly store: EventStore,
    private readonly signals: Signals,
    private readonly idempotency: Idempotency,
    private readonly secrets: SecretGuard,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  async send(
    principal: Principal,
    { name, key, data = null }: { name: string; key?: Json | undefined; data?: Json | undefined },
    idempotencyKey?: string,
  ): Promise<{ id: string }> {
    requireScope(principal, 'events');
    const { namespace } = principal;
    const address = readEventAddress(name, key, 'invalid_request');
    return this.idempotency.once(principal, idempotencyKey, {
      request: ['event', address, data],
      carryOut: async (id) => {
        await this.accept({ id, namespace, ...address, data });
        return { id };
      },
      recover: async (id) => ((await this.store.has(namespace, id)) ? { id } : undefined),
    });
  }

  /** For a sender whose right is already checked. The same id again stores nothing. */
  async accept(sending: Sending): Promise<void> {
    const { store, secrets } = this;
    const { limits } = this.settings;
    const event = { ...sending, data: writeBounded(sending.data, "The event's data", limits.inputBytes) };
    secrets.check("The event's data", event.data);
    secrets.check("The event's name or key", JSON.stringify([event.name, event.key]));
    const isRefused = async () => (await store.add(event, limits)) === 'full';
    const room = (await isRefused()) && (await this.#makeRoom(event.namespace));
    if (room && (await isRefused())) {
      const cause = room.keeper ? ` The run ${room.keeper} could still take many of them.` : '';
      const message = `The namespace has no room for more events: it keeps up to ${limits.storedEvents} (limits.stored_events), of ${limits.storedEventBytes} bytes in all (limits.stored_events_size).${cause} Send it again once the runs that could take them have completed or been cancelled.`;
      throw new BelayError('too_many_events', message);
    }
    const telling = tellRuns(store, this.signals, event).catch((error) =>
      this.logger.debug({ reason: messageOf(error) }, 'Telling runs of an event was left to the scheduler'),
    );
    await Promise.all([telling, sleep(CLOCK_TICK_MS)]);
  }

  wasSent(namespace: string, id: string): Promise<boolean> {
    return this.store.has(namespace, id);
  }

  #makeRoom(namespace: string): Promise<Room> {
    const recent = this.#makingRoom.get(namespace);
    if (recent) return recent;
    const forget = (ms: number) => setTimeout(() => this.#makingRoom.delete(namespace), ms).unref();
    const removal = this.store
      .removeUnwanted(namespace, REMOVED_FOR_ROOM, true)
      .then(
        async (count): Promise<Room> =>
          count > 0 ? { isMade: true } : { isMade: false, keeper: await this.store.keeper(namespace) },
      );
    this.#makingRoom.set(namespace, removal);
    // Only a search that found nothing holds the next one back.
    removal.then(
      ({ isMade }) => (isMade ? this.#makingRoom.delete(namespace) : forget(MAKE_ROOM_EVERY_MS)),
      () => forget(0),
    );
    return removal;
  }
}
