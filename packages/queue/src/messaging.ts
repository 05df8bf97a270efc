import type { LiveBus, Mailboxes, ToolRelay, WakeQueue } from '@belay/runtime';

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
