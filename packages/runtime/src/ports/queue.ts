import type { RunStatus } from '@belay/engine';
import type { CallProgress } from './connector.ts';
import type { Wake } from './journal-store.ts';

/** Carries wakes to workers. It may lose or repeat any of them. */
export abstract class WakeQueue {
  abstract readonly add: (wakes: readonly Wake[]) => Promise<void>;
  /** How long the oldest wake has waited, or 0 if none does. */
  abstract readonly backlogMs: () => Promise<number>;
  /**
   * Hands each wake to `take` until the returned function is called. `hasRoom` says whether `take` could accept a wake
   * without waiting.
   */
  abstract readonly consume: (
    take: (wake: Wake) => Promise<void>,
    hasRoom?: (wake: Wake) => boolean,
  ) => () => Promise<void>;
  /** Tells one worker of a pool that a call to the server waits. */
  abstract readonly addCall: (pool: string, id: string, server: string) => Promise<void>;
  abstract readonly consumeCalls: (pool: string, look: (server: string) => void) => () => Promise<void>;
}

/** A notification between processes. Losing one may cause a delay, but never a wrong result. */
export type LiveEvent = { readonly runId: string } & (
  | { readonly type: 'signalled' }
  | { readonly type: 'committed'; readonly status: RunStatus }
  | {
      readonly type: 'token';
      readonly id: string;
      readonly path: string;
      readonly attempt: number;
      readonly text: string;
    }
  | ({ readonly type: 'progress'; readonly id: string; readonly path: string } & CallProgress)
);

export abstract class LiveBus {
  /** Never throws. A listener that does is logged, and the others still get the event. */
  abstract publish(events: readonly LiveEvent[]): void;
  /** Returns the function that ends the subscription. */
  abstract subscribe(listener: (event: LiveEvent) => void): () => void;
}

/** Carries a message to whichever process holds a connection, so that no request needs sticky routing. */
export abstract class Mailboxes {
  /** One holder per address. Returns the function that closes the mailbox. */
  abstract openMailbox(address: string, receive: (message: string) => void): Promise<() => void>;
  /** False if no process confirmed that it holds the mailbox. */
  abstract deliver(address: string, message: string): Promise<boolean>;
}
