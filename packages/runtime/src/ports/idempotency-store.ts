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
}

export interface IdempotencyStore {
  /** Takes a new key, or one whose holder has run out of time. Null if a race left nothing to read: ask again. */
  reserve(request: RequestKey, fingerprint: string, operationId: string, lockMs: number): Promise<Reservation | null>;
  /** The first reply stays. */
  finish(request: RequestKey, reply: string): Promise<void>;
  /** Lets someone else carry the request out now, as the same operation. */
  unlock(request: RequestKey): Promise<void>;
  /** Forgets a key that has no reply. */
  cancel(request: RequestKey): Promise<void>;
  reply(request: RequestKey): Promise<string | null>;
  /** Forgets a batch of keys past the age, and gives their number. */
  expire(ageMs: number, limit: number): Promise<number>;
}
