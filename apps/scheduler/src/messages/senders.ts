/** Turns some entries of a queue into one mail, or one call to Slack. */
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SlackApi } from '@belay/connectors';
import {
  consentUrlOf,
  type EmailNotice,
  type ItemStores,
  type LinkSigner,
  originOf,
  type Person,
  type PostOutcome,
  type Principal,
  principalOf,
  type SlackNotice,
  versionOf,
  viewItemFor,
} from '@belay/runtime';
import type { AnswerLinkStore, MessageEntry, MessageQueue, MessageStore } from '@belay/store';
import type { JsonObject } from '@belay/workflow-model';
import { type ItemEntry, mayAnswerByMail, type OpenItem } from './entries.ts';
import { failuresMail, itemsMail, type LinkedItem } from './mail-text.ts';
import { failuresMessage, itemMessage, itemsDigest, textMessage } from './slack-blocks.ts';

export interface Sending extends ItemStores {
  readonly queue: MessageQueue;
  readonly entries: readonly MessageEntry[];
  readonly publicUrl: string;
  readonly signer: LinkSigner;
  readonly signal: AbortSignal;
}

/** `needless`: there was nothing left to tell. `limited`: a rate limit put it off, which is no failure. */
export type SendOutcome =
  PostOutcome | { readonly kind: 'needless' } | { readonly kind: 'limited'; readonly waitMs: number };

const NEEDLESS = { kind: 'needless' } as const;

export async function sendByMail(
  sending: Sending,
  notice: EmailNotice,
  people: ReadonlyMap<string, Person>,
  links: AnswerLinkStore,
): Promise<SendOutcome> {
  const { queue, entries, publicUrl, signal } = sending;
  const { namespace, recipient } = queue;
  const { sendMail } = await import('@belay/connectors');
  if (queue.topic === 'failures')
    return sendMail(notice, { to: recipient, ...failuresMail(entries, namespace) }, signal);
  const person = people.get(recipient);
  if (person?.email === undefined) return NEEDLESS;
  const linked: LinkedItem[] = [];
  for (const open of await openItemsOf(sending, principalOf(person, 'mail', namespace))) {
    if (!mayAnswerByMail(person, namespace, open.item)) continue;
    const consentLink = consentUrlOf(open.item);
    if (consentLink !== undefined) {
      linked.push({ ...open, link: consentLink });
      continue;
    }
    const link = { namespace, itemId: open.itemId, version: open.version, person: recipient, address: person.email };
    linked.push({ ...open, link: `${publicUrl}/answer/${await links.create(link, notice.linkLifeMs)}` });
  }
  if (linked.length === 0) return NEEDLESS;
  const mail = itemsMail(linked, recipient, new Date(Date.now() + notice.linkLifeMs));
  return sendMail(notice, { to: person.email, ...mail }, signal);
}

/** An item that has been edited is left out, since its new version has an entry of its own. A channel has no one `reader`. */
async function openItemsOf(
  { items, runs, queue: { namespace }, entries, publicUrl, signer }: Sending,
  reader: Principal | null = null,
): Promise<OpenItem[]> {
  const open: OpenItem[] = [];
  for (const { body } of entries) {
    const entry: ItemEntry = JSON.parse(body);
    const stored = await items.read(namespace, entry.itemId);
    const item = stored && viewItemFor(reader, stored, publicUrl, signer);
    if (item?.status === 'open' && versionOf(item) === entry.version)
      open.push({ ...entry, item, ...(await originOf(runs, namespace, item)) });
  }
  return open;
}

/** Slack allows a message a second in a channel, 50 updates a minute and 100 private messages a minute. */
const SLACK_EVERY_MS = { 'chat.postMessage': 1100, 'chat.update': 1200, 'chat.postEphemeral': 600 };
const LONGEST_SLEEP_MS = 2000;
/** A private reply to a click makes no sense much later. */
const REPLY_LIFE_MS = 600_000;

export class SlackSender {
  readonly #sending: Sending;
  readonly #notice: SlackNotice;
  readonly #api: SlackApi;
  readonly #store: MessageStore;

  constructor(sending: Sending, notice: SlackNotice, api: SlackApi, store: MessageStore) {
    this.#sending = sending;
    this.#notice = notice;
    this.#api = api;
    this.#store = store;
  }

  get #place() {
    return { ...this.#sending.queue, publicUrl: this.#sending.publicUrl };
  }

  async send(): Promise<SendOutcome> {
    const { queue, entries } = this.#sending;
    const [first] = entries;
    if (!first) return NEEDLESS;
    if (queue.topic === 'failures') return this.#post(failuresMessage(entries, this.#place));
    if (queue.topic === 'updates') return this.#update(first);
    if (queue.topic === 'replies') {
      const { channel, user, text }: Record<'channel' | 'user' | 'text', string> = JSON.parse(first.body);
      if (first.ageMs > REPLY_LIFE_MS) return NEEDLESS;
      return this.#call('chat.postEphemeral', { channel, user, ...textMessage(text) });
    }
    const open = await openItemsOf(this.#sending);
    if (open.length > 1) return this.#post(itemsDigest(open, this.#place));
    return open[0] ? this.#postItem(open[0]) : NEEDLESS;
  }

  async #postItem(open: OpenItem): Promise<SendOutcome> {
    const { notice, namespace } = this.#sending.queue;
    const key = { ...open, notice };
    const earlier = await this.#store.findPost(key);
    if (earlier && !open.isReminder) return NEEDLESS;
    if (earlier) {
      const reminder = textMessage('Reminder: this still needs an answer.');
      return this.#post({ ...reminder, channel: earlier.channel, thread_ts: earlier.ts });
    }
    const message = itemMessage(open, this.#place);
    const outcome = await this.#post(message);
    if (outcome.kind === 'accepted' && outcome.ts !== undefined) {
      const { channel = this.#notice.channel, ts } = outcome;
      await this.#store.savePost(key, namespace, { channel, ts, shown: hashOf(message) });
    }
    return outcome;
  }

  /** An edit gets a new message, and the old one loses its buttons. So arguments never change under a reader's finger. */
  async #update({ body }: MessageEntry): Promise<SendOutcome> {
    const { itemId, version }: ItemEntry = JSON.parse(body);
    const { items, runs, queue } = this.#sending;
    const { notice, namespace } = queue;
    const key = { itemId, notice, version };
    const post = await this.#store.findPost(key);
    if (!post) return NEEDLESS;
    const stored = await items.read(namespace, itemId);
    const item = stored && viewItemFor(null, stored, this.#sending.publicUrl);
    const isReplaced = item?.status === 'open' && versionOf(item) !== version;
    const message =
      item && !isReplaced
        ? itemMessage({ item, ...(await originOf(runs, namespace, item)) }, this.#place)
        : textMessage(item ? 'The arguments were edited. A newer message shows them.' : 'This work item is closed.');
    const shown = hashOf(message);
    if (shown === post.shown) return NEEDLESS;
    const outcome = await this.#call('chat.update', { channel: post.channel, ts: post.ts, ...message });
    if (outcome.kind !== 'accepted' && outcome.kind !== 'refused') return outcome;
    if (outcome.kind === 'refused' || isReplaced || item?.status !== 'open') await this.#store.removePost(key);
    else await this.#store.savePost(key, namespace, { ...post, shown });
    return outcome;
  }

  #post(message: JsonObject) {
    const asText = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
    return this.#call('chat.postMessage', { channel: this.#notice.channel, ...asText, ...message });
  }

  async #call(method: keyof typeof SLACK_EVERY_MS, values: JsonObject): ReturnType<SlackApi['call']> {
    const { signal } = this.#sending;
    const limit = `${method} ${this.#notice.channel}`;
    const takeTurn = () => this.#store.takeTurn(limit, SLACK_EVERY_MS[method]);
    let waitMs = await takeTurn();
    if (waitMs > 0 && waitMs <= LONGEST_SLEEP_MS) waitMs = await sleep(waitMs + 5).then(takeTurn);
    if (waitMs > 0) return { kind: 'limited', waitMs };
    const outcome = await this.#api.call(this.#notice, method, values, signal);
    // Counted again from the reply, since a slow request may have reached Slack long after its turn began.
    await this.#store.delayTurns(limit, outcome.kind === 'limited' ? outcome.waitMs : 1000).catch(() => undefined);
    return outcome;
  }
}

function hashOf(message: JsonObject): string {
  return hash('sha256', JSON.stringify(message));
}
