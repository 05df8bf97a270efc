import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError } from '@belay/workflow-model';
import { v7 as timeOrderedUuid } from 'uuid';
import type { Principal } from '../access/principal.ts';
import { isOutage } from '../outage.ts';
import type { IdempotencyStore, RequestKey } from '../ports/idempotency-store.ts';

/** After this, whoever was carrying the request out is taken for dead, and a repeat finishes it. */
const LOCK_MS = 20_000;
export const IDEMPOTENCY_KEY_LIFE_MS = 24 * 3_600_000;

export interface RepeatableRequest {
  readonly key: string | undefined;
  /** All that makes this request this one. */
  readonly content: () => string;
}

/** Carries a request out once per idempotency key, and gives every repeat the first reply. */
export class Idempotency {
  readonly #store: IdempotencyStore;

  constructor(store: IdempotencyStore) {
    this.#store = store;
  }

  /**
   * `work` must use the operation's id as the id of whatever it creates: after a crash it is called again with the same
   * one. `keep` takes out of the reply whatever must not be stored. A refusal is not kept, so it can be mended and sent again.
   */
  async once<Reply>(
    principal: Principal,
    request: RepeatableRequest,
    work: (operationId: string) => Promise<Reply>,
    keep = (reply: Reply): Reply => reply,
  ): Promise<Reply> {
    if (request.key === undefined) return work(timeOrderedUuid());
    const key = keyOf(principal, request.key);
    const fingerprint = hash('sha256', request.content());
    for (let delayMs = 10; ; delayMs = Math.min(delayMs * 2, 500)) {
      const held = await this.#store.reserve(key, fingerprint, timeOrderedUuid(), LOCK_MS);
      if (held && held.fingerprint !== fingerprint) {
        throw new BelayError(
          'idempotency_key_reused',
          'This idempotency key was used for another request. Use a new one.',
        );
      }
      if (held?.acquired) return this.#carryOut(key, () => work(held.operationId), keep);
      if (held?.reply) {
        const first: Reply = JSON.parse(held.reply);
        return first;
      }
      await sleep(delayMs);
    }
  }

  /** The JSON text of the reply that a key has had, if any. */
  recall(principal: Principal, key: string): Promise<string | null> {
    return this.#store.reply(keyOf(principal, key));
  }

  async #carryOut<Reply>(key: RequestKey, work: () => Promise<Reply>, keep: (reply: Reply) => Reply): Promise<Reply> {
    try {
      const reply = await work();
      await this.#store.finish(key, JSON.stringify(keep(reply) ?? null));
      return reply;
    } catch (error) {
      // Anything but a refusal may have had its effect, so the operation's id has to stay.
      const refused = error instanceof BelayError && !isOutage(error);
      await (refused ? this.#store.cancel(key) : this.#store.unlock(key)).catch(() => undefined);
      throw error;
    }
  }
}

/** Each caller has keys of their own, so that nobody can read another's reply by guessing one. */
function keyOf({ id, namespace }: Principal, key: string): RequestKey {
  return { namespace, key: hash('sha256', JSON.stringify([id, key])) };
}
