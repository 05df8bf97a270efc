import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError, DEEPEST_VALUE } from '@belay/workflow-model';
import { v7 as timeOrderedUuid } from 'uuid';
import type { Principal } from '../access/principal.ts';
import { isOutage, isRefusal } from '../outage.ts';
import type { IdempotencyStore, RequestKey, RequestLock } from '../ports/idempotency-store.ts';

/**
 * How long an attempt holds its key's lock. After that a repeat takes over, though the first attempt may only be slow
 * and still be running.
 */
const LOCK_MS = 20_000;
const UNLOCK_EVERY_MS = 500;
export const IDEMPOTENCY_KEY_LIFE_MS = 24 * 3_600_000;

const LONGEST_KEY = 255;

/** A WebSocket's session id also serves as a key. It never collides with an ordinary key of the same text. */
export type IdempotencyKey = string | { readonly session: string };

export interface Change<Reply> {
  /**
   * The use case's name and arguments, in a form that does not depend on the protocol. Using the key again with
   * different ones is an error.
   */
  readonly request: readonly unknown[];
  /**
   * Makes the change. A slow attempt and the one that took over from it may both run, and must have only one effect
   * between them. Where needed, store `operationId` with the effect so that it can be recognised.
   */
  readonly carryOut: (operationId: string) => Promise<Reply>;
  /**
   * Called when an earlier attempt may have made the change. Gives the reply if it did, and otherwise undefined. It
   * must not validate the request again, since what was valid then may no longer be.
   */
  readonly recover: (operationId: string) => Promise<Reply | undefined>;
  /** Takes out of the reply whatever must not be stored. */
  readonly keep?: (reply: Reply) => Reply;
}

/**
 * Carries a request out once per idempotency key, and gives every repeat the first reply.
 *
 * All attempts under a key share one operation id, which is what limits them to one effect. So a key is deleted early
 * only when no attempt can have had the effect or can still have it: when the first attempt was refused and no other
 * has taken over.
 */
export class Idempotency {
  readonly #store: IdempotencyStore;

  constructor(store: IdempotencyStore) {
    this.#store = store;
  }

  /** A refusal is not stored, so the request can be corrected and sent again under the same key. */
  async once<Reply>(principal: Principal, given: IdempotencyKey | undefined, change: Change<Reply>): Promise<Reply> {
    const proposedId = timeOrderedUuid();
    if (given === undefined) return change.carryOut(proposedId);
    const key = keyOf(principal, given);
    const fingerprint = fingerprintOf(change.request);
    for (let delayMs = 10; ; delayMs = Math.min(delayMs * 2, 500)) {
      const held = await this.#store.reserve(key, fingerprint, proposedId, LOCK_MS);
      if (held && held.fingerprint !== fingerprint) throw reused(given);
      if (held?.acquired)
        return this.#carryOut({ ...key, operationId: held.operationId, attempt: held.attempt }, change);
      if (held?.reply) {
        const first: Reply = JSON.parse(held.reply);
        return first;
      }
      await sleep(delayMs);
    }
  }

  /** The JSON text of the reply that a key has had, if any. */
  storedReply(principal: Principal, key: IdempotencyKey): Promise<string | null> {
    return this.#store.reply(keyOf(principal, key));
  }

  async #carryOut<Reply>(lock: RequestLock, change: Change<Reply>): Promise<Reply> {
    const heldUntil = performance.now() + LOCK_MS;
    try {
      const recovered = lock.attempt > 1 ? await change.recover(lock.operationId) : undefined;
      const reply =
        recovered ?? (await change.carryOut(lock.operationId).catch((error) => this.#refuse(lock, change, error)));
      const text = JSON.stringify(change.keep?.(reply) ?? reply);
      const stored = await this.#store.finish(lock, text);
      // If another attempt stored its reply first, return that one. The exception is a reply that holds more than is
      // stored, such as a new API key, which the caller could get in no other way.
      if (stored === null || stored === text || change.keep) return reply;
      const first: Reply = JSON.parse(stored);
      return first;
    } catch (error) {
      await this.#store.unlock(lock).catch(() => void this.#unlockLater(lock, heldUntil));
      throw error;
    }
  }

  /**
   * Handles an error from `carryOut`. A refusal such as "it exists already" may be caused by another attempt's success,
   * and then that attempt's reply is returned. Any other error is thrown.
   */
  async #refuse<Reply>(lock: RequestLock, change: Change<Reply>, error: unknown): Promise<Reply> {
    if (!isRefusal(error) || (lock.attempt === 1 && (await this.#store.cancel(lock)))) throw error;
    const recovered = await change.recover(lock.operationId);
    if (recovered === undefined) throw error;
    return recovered;
  }

  /** Keeps trying to release the lock during an outage, so that a repeat need not wait for it to expire. */
  async #unlockLater(lock: RequestLock, heldUntil: number): Promise<void> {
    for (let isLocked = true; isLocked && performance.now() < heldUntil; ) {
      await sleep(UNLOCK_EVERY_MS, undefined, { ref: false });
      isLocked = await this.#store.unlock(lock).then(() => false, isOutage);
    }
  }
}

/** Each caller has keys of their own, so that nobody can read another's reply by guessing one. */
function keyOf({ id, namespace }: Principal, key: IdempotencyKey): RequestKey {
  const [what, text] = typeof key === 'string' ? ['An idempotency key', key] : ['A session id', key.session];
  if (text.trim() === '' || text.length > LONGEST_KEY)
    throw new BelayError('bad_request', `${what} must be 1 to ${LONGEST_KEY} characters long.`);
  return { namespace, key: hash('sha256', JSON.stringify([id, key])) };
}

function fingerprintOf(request: readonly unknown[]): string {
  try {
    const parts = request.map((part) => (part instanceof Uint8Array ? hash('sha256', part) : part));
    return hash('sha256', JSON.stringify(parts));
  } catch (error) {
    throw new BelayError('too_large', `The request nests more than ${DEEPEST_VALUE} levels deep.`, { cause: error });
  }
}

function reused(key: IdempotencyKey): BelayError {
  if (typeof key === 'string')
    return new BelayError(
      'idempotency_key_reused',
      'This idempotency key was used for another request. Use a new one.',
    );
  return new BelayError(
    'session_in_use',
    'This session id already has a run, from another request. Use a new id for a new run, or send {} to watch that one.',
  );
}
