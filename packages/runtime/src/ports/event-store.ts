import type { EventAddress } from '@belay/workflow-model';
import type { RunKey } from './journal-store.ts';

export interface EventHead extends EventAddress {
  readonly id: string;
  readonly namespace: string;
}

export interface NewEvent extends EventHead {
  /** JSON text. */
  readonly data: string;
  /** It comes from a webhook, and its id is recorded as a delivery in the same commit. */
  readonly isDelivery?: boolean;
}

export interface EventLimits {
  readonly storedEvents: number;
  readonly storedEventBytes: number;
}

export interface OpenWait extends RunKey {
  readonly keyHash: string;
  readonly version: number;
}

export abstract class EventStore {
  /** An id that is known stores nothing. */
  abstract add(event: NewEvent, limits: EventLimits): Promise<'stored' | 'repeat' | 'full'>;
  /** Whether an event with this id is stored, or was once sent by a webhook. */
  abstract has(namespace: string, id: string): Promise<boolean>;
  /** The next open waits for the event whose runs have not been told of it, in order. A run may have two. */
  abstract waits(event: EventHead, limit: number): Promise<OpenWait[]>;
  /** Closes the waits whose runs have been told, and notes whether more are left. */
  abstract told(event: EventHead, waits: readonly OpenWait[], hasMore: boolean): Promise<void>;
  /** Events whose runs have not all been told. Nobody else is given them for a few seconds. */
  abstract claimUntold(limit: number): Promise<EventHead[]>;
  /** The namespaces that have events stored. */
  abstract namespaces(): Promise<string[]>;
  /** Removes up to `limit` events that no run can take, and gives how many. With `isFull`, old failures keep none. */
  abstract removeUnwanted(namespace: string, limit: number, isFull?: boolean): Promise<number>;
  /** The id of the oldest run for which a full store keeps its commonest events. */
  abstract keeper(namespace: string): Promise<string | null>;
}
