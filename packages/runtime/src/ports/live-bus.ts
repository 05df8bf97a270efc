import type { RunStatus } from '@belay/engine';
import type { CallProgress } from './connector.ts';

/** Hints between processes. Losing one may cost time, never correctness. */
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
  /** False if no process said that it has the mailbox. */
  abstract deliver(address: string, message: string): Promise<boolean>;
}
