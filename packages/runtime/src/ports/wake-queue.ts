import type { Wake } from './journal-store.ts';

/** Carries wakes to workers. It may lose or repeat any of them. */
export abstract class WakeQueue {
  abstract readonly add: (wakes: readonly Wake[]) => Promise<void>;
  /** How long the oldest wake has waited, or 0 if none does. */
  abstract readonly backlogMs: () => Promise<number>;
  /** Hands each wake to `take` until the returned function is called. `hasRoom` says whether it would not wait. */
  abstract readonly consume: (take: (wake: Wake) => Promise<void>, hasRoom?: () => boolean) => () => Promise<void>;
  /** Tells one worker of a pool that a call to the server waits. */
  abstract readonly addCall: (pool: string, id: string, server: string) => Promise<void>;
  abstract readonly consumeCalls: (pool: string, look: (server: string) => void) => () => Promise<void>;
}
