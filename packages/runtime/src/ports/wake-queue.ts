import type { Wake } from './journal-store.ts';

/** Carries wakes to workers. It may lose or repeat any of them. */
export interface WakeQueue {
  add(wakes: readonly Wake[]): Promise<void>;
  /** How long the oldest wake has waited, or 0 if none does. */
  backlogMs(): Promise<number>;
  /** Hands each wake to `take` until the returned function is called. `hasRoom` says whether it would not wait. */
  consume(take: (wake: Wake) => Promise<void>, hasRoom?: () => boolean): () => Promise<void>;
  /** Tells one worker of a pool that a call to the server waits. */
  addCall(pool: string, id: string, server: string): Promise<void>;
  consumeCalls(pool: string, look: (server: string) => void): () => Promise<void>;
}
