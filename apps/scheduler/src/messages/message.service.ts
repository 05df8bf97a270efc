import { Encryption } from '@belay/auth';
import type { SlackApi } from '@belay/connectors';
import { PublicUrl } from '@belay/platform';
import { ItemStore, isOutage, Logger, type Repetition, RunStore, repeat } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { AnswerLinkStore, type ClaimedQueue, type MessageEntry, MessageStore } from '@belay/store';
import { messageOf } from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { afterMessage, pacingOf, sizeOfMessage } from './pacing.ts';
import { type SendOutcome, SlackSender, sendByMail } from './senders.ts';

const LOOK_MS = 1000;
/** With no mail or Slack in the settings, there can only be what earlier settings left behind. Once that is gone, polling ends. */
const IDLE_LOOK_MS = 60_000;
/** Finding Slack messages to update reads a row for each open one. With very many, it rests this many times as long as it took. */
const REST_FACTOR = 50;
const LONGEST_REST_MS = 10_000;
const AT_ONCE = 16;
const LEASE_MS = 15_000;
const TIMEOUT_MS = 60_000;
/** How long a stopping scheduler lets a message finish. One that is cut off may be sent twice. */
const GRACE_MS = 3000;
const LONGEST_RETRY_WAIT_MS = 300_000;
const GIVE_UP_MS = 86_400_000;

/** Sends what is queued for mail and Slack, at least once. Any number of replicas may do so. */
@Injectable()
export class MessageService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #sending = new Set<Promise<void>>();
  readonly #cutOff = new AbortController();
  #slack: Promise<SlackApi> | undefined;
  #loop: Repetition | undefined;
  #updatesDueAt = 0;

  constructor(
    private readonly settings: Settings,
    private readonly store: MessageStore,
    private readonly links: AnswerLinkStore,
    private readonly items: ItemStore,
    private readonly runs: RunStore,
    private readonly publicUrl: PublicUrl,
    private readonly encryption: Encryption,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const notices = [...this.settings.notices];
    const inSlack = notices.flatMap(([name, { type }]) => (type === 'slack' ? [name] : []));
    const isInUse = notices.some(([, { type }]) => type !== 'webhook');
    this.#loop = repeat(
      'Sending mail and Slack messages',
      isInUse ? LOOK_MS : IDLE_LOOK_MS,
      this.logger,
      async (stopping) => {
        if (inSlack.length > 0) await this.#queueUpdates(inSlack);
        if (isInUse || !(await this.store.isEmpty())) await this.#startDue(stopping);
        else void this.#loop?.stop();
        return false;
      },
    );
  }

  async #queueUpdates(notices: readonly string[]): Promise<void> {
    const start = performance.now();
    if (start < this.#updatesDueAt) return;
    await this.store.queueUpdates(notices);
    this.#updatesDueAt = start + Math.min((performance.now() - start) * REST_FACTOR, LONGEST_REST_MS);
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
    const timer = setTimeout(() => this.#cutOff.abort(), GRACE_MS);
    while (this.#sending.size > 0) await Promise.all(this.#sending);
    clearTimeout(timer);
    (await this.#slack)?.close();
  }

  /** It does not wait for the messages that it starts, so a slow recipient delays no other. */
  async #startDue(stopping: AbortSignal, room = AT_ONCE - this.#sending.size): Promise<void> {
    if (stopping.aborted || room <= 0) return;
    for (const queue of await this.store.claim(room, LEASE_MS)) {
      const renewal = setInterval(() => void this.store.renew(queue, LEASE_MS).catch(() => undefined), LEASE_MS / 3);
      const sending: Promise<void> = this.#sendNext(queue)
        .finally(() => clearInterval(renewal))
        // Its place goes to the next message at once, without waiting for the next round.
        .then(() => this.#startDue(stopping, 1))
        .catch((error) => this.logger.debug({ reason: messageOf(error) }, 'A message is left for its next attempt'))
        .finally(() => this.#sending.delete(sending));
      this.#sending.add(sending);
    }
  }

  async #sendNext(queue: ClaimedQueue): Promise<void> {
    const { notice, namespace, recipient, streak } = queue;
    const pacing = pacingOf(this.settings.notices.get(notice)?.type === 'slack' ? 'slack' : 'email', queue.topic);
    const waiting = await this.store.entries(queue, pacing.most);
    const entries = waiting.slice(0, sizeOfMessage(pacing, streak, waiting.length));
    const outcome = await this.#send(queue, entries).catch((error): SendOutcome => {
      if (isOutage(error)) throw error;
      return { kind: 'failed', message: messageOf(error) };
    });
    const unchanged = { done: entries, waitMs: 0, failures: 0, streak, streakMs: 0 };
    if (outcome.kind === 'needless') return this.store.release(queue, unchanged);
    if (outcome.kind === 'limited')
      return this.store.release(queue, { ...unchanged, done: [], waitMs: outcome.waitMs });
    const sent = { ...unchanged, ...afterMessage(pacing, streak, entries.length) };
    if (outcome.kind === 'accepted') return this.store.release(queue, sent);

    const failures = queue.failures + 1;
    const facts = { namespace, notice, ...(recipient && { recipient }), attempts: failures, reason: outcome.message };
    const done = outcome.kind === 'refused' ? entries : waiting.filter(({ ageMs }) => ageMs > GIVE_UP_MS);
    if (done.length > 0) this.logger.warn(facts, 'A delivery is given up');
    else if (failures === 1) this.logger.warn(facts, 'A notice did not arrive, and is tried again');
    if (outcome.kind === 'refused') return this.store.release(queue, sent);
    const waitMs = done.length === waiting.length && done.length > 0 ? 0 : retryWaitMs(failures);
    return this.store.release(queue, { ...unchanged, done, postponed: entries, waitMs, failures });
  }

  async #send(queue: ClaimedQueue, entries: readonly MessageEntry[]): Promise<SendOutcome> {
    if (entries.length === 0) return { kind: 'needless' };
    const { items, runs, settings } = this;
    const signal = AbortSignal.any([this.#cutOff.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const sending = { items, runs, queue, entries, publicUrl: this.publicUrl.get(), signer: this.encryption, signal };
    const notice = settings.notices.get(queue.notice);
    const isMail = queue.recipient !== '';
    if (isMail && notice?.type === 'email') return sendByMail(sending, notice, settings.people, this.links);
    if (!isMail && notice?.type === 'slack') {
      this.#slack ??= import('@belay/connectors').then((connectors) => new connectors.SlackApi());
      return new SlackSender(sending, notice, await this.#slack, this.store).send();
    }
    // It is tried again, since during a rolling change of the settings another scheduler may know the notice.
    return { kind: 'failed', message: 'The settings have no such notice.' };
  }
}

function retryWaitMs(failures: number): number {
  return Math.min(1000 * 2 ** (failures - 1), LONGEST_RETRY_WAIT_MS);
}
