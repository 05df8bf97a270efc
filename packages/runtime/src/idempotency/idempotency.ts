import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError, DEEPEST_VALUE } from '@belay/workflow-model';
import { v7 as timeOrderedUuid } from 'uuid';
import type { Principal } from '../access/principal.ts';
import { isOutage, isRefusal } from '../outage.ts';
import type { IdempotencyStore, RequestKey } from '../ports/idempotency-store.ts';

/** After this, whoever was carrying the request out is taken for dead, and a repeat finishes it. */
const LOCK_MS = 20_000;
const UNLOCK_EVERY_MS = 500;
export const IDEMPOTENCY_KEY_LIFE_MS = 24 * 3_600_000;

const LONGEST_KEY = 255;

/** A WebSocket's session id serves as a key too, and never meets a key of the same spelling. */
export type IdempotencyKey = string | { readonly session: string };

export interface Change<Reply> {
  /** The use case's name and its arguments: all that makes this request this one, whichever protocol brought it. */
  readonly request: readonly unknown[];
  /** Marks its effect with the operation's id, where the effect could not otherwise be told from another's. */
  readonly carryOut: (operationId: string) => Promise<Reply>;
  /** After a crash: the reply, if the effect was had. It checks nothing again, since the world may have moved on. */
  readonly recover: (operationId: string) => Promise<Reply | undefined>;
  /** Takes out of the reply whatever must not be stored. */
  readonly keep?: (reply: Reply) => Reply;
}

/** Carries a request out once per idempotency key, and gives every repeat the first reply. */
export class Idempotency {
  readonly #store: IdempotencyStore;

  constructor(store: IdempotencyStore) {
    this.#store = store;
  }

  /** A refusal is not kept, so the request can be mended and sent again. */
  async once<Reply>(principal: Principal, given: IdempotencyKey | undefined, change: Change<Reply>): Promise<Reply> {
    const proposedId = timeOrderedUuid();
    if (given === undefined) return change.carryOut(proposedId);
    const key = keyOf(principal, given);
    const fingerprint = fingerprintOf(change.request);
    for (let delayMs = 10; ; delayMs = Math.min(delayMs * 2, 500)) {
      const held = await this.#store.reserve(key, fingerprint, proposedId, LOCK_MS);
      if (held && held.fingerprint !== fingerprint) throw reused(given);
      if (held?.acquired) return this.#finish(key, change, held.operationId, held.operationId !== proposedId);
      if (held?.reply) {
        const first: Reply = JSON.parse(held.reply);
        return first;
      }
      await sleep(delayMs);
    }
  }

  /** The JSON text of the reply that a key has had, if any. */
  recall(principal: Principal, key: IdempotencyKey): Promise<string | null> {
    return this.#store.reply(keyOf(principal, key));
  }

  async #finish<Reply>(key: RequestKey, change: Change<Reply>, id: string, wasBegun: boolean): Promise<Reply> {
    const heldUntil = performance.now() + LOCK_MS;
    try {
      const reply = (wasBegun ? await change.recover(id) : undefined) ?? (await change.carryOut(id));
      await this.#store.finish(key, JSON.stringify(change.keep?.(reply) ?? reply));
      return reply;
    } catch (error) {
      // Anything but a refusal may have had its effect, so the operation's id has to stay.
      const refused = isRefusal(error);
      await (refused ? this.#store.cancel(key) : this.#store.unlock(key)).catch(
        () => void this.#unlockLater(key, heldUntil),
      );
      throw error;
    }
  }

  /** Spares a repeat the rest of the lock's time once the database is back. Near its end the lock may be another's. */
  async #unlockLater(key: RequestKey, heldUntil: number): Promise<void> {
    for (let isLocked = true; isLocked; ) {
      await sleep(UNLOCK_EVERY_MS, undefined, { ref: false });
      if (performance.now() > heldUntil - LOCK_MS / 2) return;
      isLocked = await this.#store.unlock(key).then(() => false, isOutage);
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
