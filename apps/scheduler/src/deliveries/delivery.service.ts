import { Encryption } from '@belay/auth';
import {
  Logger,
  type Post,
  type PostOutcome,
  type Repetition,
  repeat,
  signingKeyOf,
  standardSignature,
  type WebhookNotice,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type ClaimedDelivery, DeliveryStore } from '@belay/store';
import { messageOf } from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const LOOK_MS = 1000;
const AT_ONCE = 64;
const TIMEOUT_MS = 10_000;
const LEASE_MS = 15_000;
/** With waits that double from a second up to an hour, these take about a day. */
const MOST_ATTEMPTS = 36;
const LONGEST_WAIT_MS = 3_600_000;

/** Sends the queued notices and A2A push notifications, each at least once. Any number of replicas may do so. */
@Injectable()
export class DeliveryService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #sending = new Set<Promise<void>>();
  #posters: ReturnType<typeof openPosters> | undefined;
  #loop: Repetition | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly store: DeliveryStore,
    private readonly encryption: Encryption,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.#loop = repeat('Sending deliveries', LOOK_MS, this.logger, (signal) => this.#round(signal));
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
    await Promise.all(this.#sending);
    const posters = await this.#posters;
    posters?.guarded.close();
    posters?.direct.close();
  }

  /** It does not wait for the deliveries that it starts, so a slow receiver delays no other. */
  async #round(stopping: AbortSignal): Promise<boolean> {
    const room = AT_ONCE - this.#sending.size;
    const claimed = await this.store.claim(room, LEASE_MS);
    for (const delivery of claimed) {
      const sending: Promise<void> = this.#send(delivery, stopping)
        .catch((error) => this.logger.debug({ reason: messageOf(error) }, 'A delivery is left for its next attempt'))
        .finally(() => this.#sending.delete(sending));
      this.#sending.add(sending);
    }
    if (this.#sending.size === AT_ONCE) await Promise.race(this.#sending);
    return claimed.length === room;
  }

  async #send(delivery: ClaimedDelivery, stopping: AbortSignal): Promise<void> {
    const { namespace, channel, notice, attempts } = delivery;
    const outcome = await this.#post(delivery, AbortSignal.any([stopping, AbortSignal.timeout(TIMEOUT_MS)]));
    if (outcome.kind === 'accepted') return this.store.remove(delivery);
    const facts = { namespace, channel, ...(notice !== null && { notice }), attempts, reason: outcome.message };
    if (outcome.kind === 'failed' && attempts < MOST_ATTEMPTS) {
      // Warn at the first failure of a notice. The operator configured it, and should not wait a day to learn that it
      // does not arrive.
      if (notice !== null && attempts === 1) this.logger.warn(facts, 'A notice did not arrive, and is tried again');
      return this.store.postpone(delivery, Math.min(1000 * 2 ** (attempts - 1), LONGEST_WAIT_MS));
    }
    this.logger.warn(facts, 'A delivery is given up');
    return this.store.remove(delivery);
  }

  /** A push URL comes from a caller, so it must keep to `allow.hosts`. A notice's URL is the operator's own. */
  async #post(delivery: ClaimedDelivery, signal: AbortSignal): Promise<PostOutcome> {
    const { allow, notices } = this.settings;
    const { guarded, direct } = await (this.#posters ??= openPosters(allow.hosts));
    if (delivery.notice === null) {
      const push = this.#decrypt(delivery);
      return 'kind' in push ? push : guarded.post(push, signal);
    }
    const notice = notices.get(delivery.notice);
    const signed = notice?.type === 'webhook' && signNotice(delivery, notice);
    // It is tried again, since during a rolling change of the settings another scheduler may know the notice.
    return signed ? direct.post(signed, signal) : { kind: 'failed', message: 'The settings have no such notice.' };
  }

  /** A failure is tried again, since another scheduler may have the key. */
  #decrypt({ channel, url, headers, body }: ClaimedDelivery): Post | PostOutcome {
    const decrypt = (stored: string) => this.encryption.decryptIfEncrypted(stored, `delivery/${channel}`);
    try {
      return { url: decrypt(url), headers: JSON.parse(decrypt(headers)), body };
    } catch (error) {
      return { kind: 'failed', message: messageOf(error) };
    }
  }
}

async function openPosters(hosts: readonly string[]) {
  const { createDirectPoster, createPoster } = await import('@belay/connectors');
  return { guarded: createPoster(hosts), direct: createDirectPoster() };
}

/** Each attempt is signed as it is sent, so its timestamp is fresh and neither the URL nor the secret is stored. */
function signNotice({ channel: id, body }: ClaimedDelivery, { url, secret }: WebhookNotice): Post | null {
  const key = signingKeyOf(secret);
  if (!key) return null;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': standardSignature(key, id, timestamp, body),
  };
  return { url, headers, body };
}
