import type { LiveBus, Mailboxes, ToolRelay, WakeQueue } from '@belay/runtime';
import type { ClientBase, Pool } from 'pg';

/**
 * The queue and the bus: all that Belay's processes tell each other outside the database's tables. Any message may be
 * lost.
 */
export interface Messaging {
  readonly queue: WakeQueue;
  readonly bus: LiveBus & ToolRelay & Mailboxes;
  close(): Promise<void>;
}

/** How long to wait for Redis or the queue. Their clients would wait for ever for a server that is down. */
export const SERVER_TIMEOUT_MS = 3000;
export const START_TIMEOUT_MS = 10_000;

/** Belay's database, for a queue that keeps its jobs there. */
export interface QueueDatabase {
  /** The schema of Belay's own tables. */
  readonly schema: string;
  /** The database's owner closes the pool. */
  readonly openPool: (name: 'producer' | 'consumer', onConnect: (client: ClientBase) => Promise<void>) => Pool;
}
