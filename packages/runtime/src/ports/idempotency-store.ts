export interface RequestKey {
  readonly namespace: string;
  readonly key: string;
}

export interface Reservation {
  readonly fingerprint: string;
  readonly operationId: string;
  readonly reply: string | null;
  /** The caller is the one to carry the request out. */
  readonly acquired: boolean;
  /** How many times the lock has been taken. Each taker carries out the same operation. */
  readonly attempt: number;
}

/** One taking of a key's lock. It fences what its holder does later, when the lock may be another's. */
export interface RequestLock extends RequestKey, Pick<Reservation, 'operationId' | 'attempt'> {}

export abstract class IdempotencyStore {
  /** Takes a new key, or one whose holder has run out of time. Null if a race left nothing to read: ask again. */
  abstract reserve(
    request: RequestKey,
    fingerprint: string,
    operationId: string,
    lockMs: number,
  ): Promise<Reservation | null>;
  /** Stores the operation's reply, whichever attempt has it, and gives the first one. Null if the key has expired. */
  abstract finish(lock: RequestLock, reply: string): Promise<string | null>;
  /** Lets someone else carry the request out now, as the same operation. Does nothing once the lock is another's. */
  abstract unlock(lock: RequestLock): Promise<void>;
  /** Forgets a key that has no reply. Does nothing once the lock is another's, and then gives false. */
  abstract cancel(lock: RequestLock): Promise<boolean>;
  abstract reply(request: RequestKey): Promise<string | null>;
  /** Forgets a batch of keys past the age, and gives their number. */
  abstract expire(ageMs: number, limit: number): Promise<number>;
}
