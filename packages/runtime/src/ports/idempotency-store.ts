export interface RequestKey {
  readonly namespace: string;
  readonly key: string;
}

export interface Reservation {
  readonly fingerprint: string;
  readonly operationId: string;
  readonly reply: string | null;
  /** This caller got the lock, and must carry the request out. */
  readonly acquired: boolean;
  /** How many times the lock has been taken. Each taker carries out the same operation. */
  readonly attempt: number;
}

/**
 * Identifies one attempt's hold on a key's lock. `unlock` and `cancel` check it, since another attempt may have taken
 * the lock over.
 */
export interface RequestLock extends RequestKey, Pick<Reservation, 'operationId' | 'attempt'> {}

export abstract class IdempotencyStore {
  /**
   * Locks a key that is new, or whose lock has expired, and otherwise gives its current state. Null if a concurrent
   * insert hid the row: call it again.
   */
  abstract reserve(
    request: RequestKey,
    fingerprint: string,
    operationId: string,
    lockMs: number,
  ): Promise<Reservation | null>;
  /**
   * Stores the reply unless another attempt has stored one, and gives whichever was first. Null if the key has expired.
   */
  abstract finish(lock: RequestLock, reply: string): Promise<string | null>;
  /**
   * Releases the lock, so that a repeat can continue the same operation at once. Does nothing if another attempt has
   * taken the lock.
   */
  abstract unlock(lock: RequestLock): Promise<void>;
  /** Deletes a key that has no reply. If another attempt has taken the lock, it does nothing and gives false. */
  abstract cancel(lock: RequestLock): Promise<boolean>;
  abstract reply(request: RequestKey): Promise<string | null>;
  /** Forgets a batch of keys past the age, and gives their number. */
  abstract expire(ageMs: number, limit: number): Promise<number>;
}
