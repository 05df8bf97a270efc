import type { LiveBus, Mailboxes, ToolRelay, WakeQueue } from '@belay/runtime';

/** All that passes between Belay's parts outside the database's own tables. Any of it may be lost. */
export interface Messaging {
  readonly queue: WakeQueue;
  readonly bus: LiveBus & ToolRelay & Mailboxes;
  close(): Promise<void>;
}

/** How long to wait for Redis or the queue. Their clients would wait for ever for a server that is down. */
export const SERVER_TIMEOUT_MS = 3000;
