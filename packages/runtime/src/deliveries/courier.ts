import { messageOf } from '@belay/workflow-model';
import type { ClaimedDelivery, DeliveryStore, PostOutcome } from '../ports/delivery-store.ts';
import type { Logger } from '../ports/logger.ts';
import { type Repetition, repeat } from '../repeat.ts';

const LOOK_MS = 1000;
const AT_ONCE = 64;
const TIMEOUT_MS = 10_000;
const LEASE_MS = 15_000;
/** With waits that double from a second up to an hour, these take about a day. */
const MOST_ATTEMPTS = 36;
const LONGEST_WAIT_MS = 3_600_000;

type Send = (delivery: ClaimedDelivery, signal: AbortSignal) => Promise<PostOutcome>;

/** Works off the table of outgoing deliveries, each at least once. Any number of replicas may do so. */
export class Courier {
  readonly #store: DeliveryStore;
  readonly #post: Send;
  readonly #logger: Logger;
  readonly #sending = new Set<Promise<void>>();
  #loop: Repetition | undefined;

  constructor(store: DeliveryStore, post: Send, logger: Logger) {
    this.#store = store;
    this.#post = post;
    this.#logger = logger;
  }

  start(): void {
    this.#loop = repeat('Sending deliveries', LOOK_MS, this.#logger, (signal) => this.#round(signal));
  }

  async stop(): Promise<void> {
    await this.#loop?.stop();
    await Promise.all(this.#sending);
  }

  /** A slow receiver holds one place, and not the round. */
  async #round(stopping: AbortSignal): Promise<boolean> {
    const room = AT_ONCE - this.#sending.size;
    const claimed = await this.#store.claim(room, LEASE_MS);
    for (const delivery of claimed) {
      const sending: Promise<void> = this.#send(delivery, stopping)
        .catch((error) => this.#logger.debug({ reason: messageOf(error) }, 'A delivery is left for its next attempt'))
        .finally(() => this.#sending.delete(sending));
      this.#sending.add(sending);
    }
    if (this.#sending.size === AT_ONCE) await Promise.race(this.#sending);
    return claimed.length === room;
  }

  async #send(delivery: ClaimedDelivery, stopping: AbortSignal): Promise<void> {
    const { namespace, channel, notice, attempts } = delivery;
    const outcome = await this.#post(delivery, AbortSignal.any([stopping, AbortSignal.timeout(TIMEOUT_MS)]));
    if (outcome.kind === 'accepted') return this.#store.remove(delivery);
    const facts = { namespace, channel, ...(notice !== null && { notice }), attempts, reason: outcome.message };
    if (outcome.kind === 'failed' && attempts < MOST_ATTEMPTS) {
      // A notice is the operator's own, who should not have to wait a day to hear that it does not arrive.
      if (notice !== null && attempts === 1) this.#logger.warn(facts, 'A notice did not arrive, and is tried again');
      return this.#store.postpone(delivery, Math.min(1000 * 2 ** (attempts - 1), LONGEST_WAIT_MS));
    }
    this.#logger.warn(facts, 'A delivery is given up');
    return this.#store.remove(delivery);
  }
}
