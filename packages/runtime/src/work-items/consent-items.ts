/** `authorization` work items: who gets a link that works, and how their runs go on once there is a consent. */

import { isJsonObject } from '@belay/workflow-model';
import { hasScope, isSamePerson, type Principal } from '../access/principal.ts';
import { isPerson, userOf } from '../access/user.ts';
import type { AwaitedGrant, ConsentStore } from '../ports/consent-store.ts';
import type { Consents } from '../ports/oauth.ts';
import type { ItemStore, StoredItem } from '../ports/run-store.ts';
import type { Signals } from '../runs/signals.ts';
import { type StoredRequest, viewItem, type WorkItem } from './item-view.ts';

/** Who gave a consent, if all that is known is that they had its link. */
export const LINK_HOLDER = 'consent link';

const BATCH = 50;

export interface LinkSigner {
  sign(text: string): string | undefined;
}

/** A stored link works only with its signature, which is never stored. So a dump of the database connects no account. */
export function consentUrl(publicUrl: string, link: string, signer?: LinkSigner): string {
  return `${publicUrl}/oauth/connect/${link}${signer?.sign(link) ?? ''}`;
}

/** A `per_user` consent is that user's to give, with the same key or identity. No person can sign in as a trigger, so an admin stands in for one. */
export function mayConsentAs(principal: Principal, user: string): boolean {
  return isPerson(user) ? userOf(principal) === user && hasScope(principal, 'run') : hasScope(principal, 'admin');
}

/** A shared consent is for those who may answer its item, and for the caller whose call waits. */
export function mayGiveShared(principal: Principal, stored: StoredItem): boolean {
  return hasScope(principal, 'approve') || isRequester(principal, stored);
}

export function isRequester(principal: Principal, { requesters }: StoredItem): boolean {
  return hasScope(principal, 'run') && requesters.some((name) => isSamePerson(name, principal.name));
}

/**
 * Views an item, with the `data.url` of an `authorization`. Whoever has the link with the secret can give a shared
 * consent. Other viewers get a link that names only the item, and that asks who they are.
 */
export function viewItemFor(
  viewer: Principal | null | undefined,
  stored: StoredItem,
  publicUrl: string,
  signer?: LinkSigner,
): WorkItem {
  const item = viewItem(stored);
  if (!stored.consentLink || !isJsonObject(item.data)) return item;
  const url =
    viewer && mayGiveShared(viewer, stored)
      ? consentUrl(publicUrl, stored.consentLink, signer)
      : consentUrl(publicUrl, stored.id);
  return { ...item, data: { ...item.data, url } };
}

/** The address at which an `authorization` item's consent is given. Undefined for any other item. */
export function consentUrlOf({ kind, data }: Pick<WorkItem, 'kind' | 'data'>): string | undefined {
  return kind === 'authorization' && isJsonObject(data) && typeof data.url === 'string' ? data.url : undefined;
}

/**
 * Answers the items whose consent has been given. All that it needs is in Postgres: an item has the generation that was
 * lacking, and its grant has the present one. So it does not matter who dies, or whether the item or the consent came first.
 */
export class ConsentWaits {
  readonly #store: ConsentStore;
  readonly #items: ItemStore;
  readonly #consents: Consents;
  readonly #signals: Signals;

  constructor(store: ConsentStore, items: ItemStore, consents: Consents, signals: Signals) {
    this.#store = store;
    this.#items = items;
    this.#consents = consents;
    this.#signals = signals;
  }

  async resumeAll(): Promise<void> {
    const awaited = await this.#store.awaited();
    if (awaited.length === 0) return;
    for (const [place, { key, generation, grantedBy }] of (await this.#consents.status(awaited)).entries())
      if (generation > (awaited[place]?.generation ?? generation))
        await this.resume({ ...key, generation }, grantedBy ?? LINK_HOLDER);
  }

  async resume(grant: AwaitedGrant, by: string): Promise<void> {
    for (let after: string | undefined; ; ) {
      const ids = await this.#store.itemsSatisfiedBy(grant, after, BATCH);
      await Promise.all(ids.map((id) => this.#answer(grant.namespace, id, by)));
      if (ids.length < BATCH) return;
      after = ids.at(-1);
    }
  }

  async #answer(namespace: string, id: string, by: string): Promise<void> {
    const stored = await this.#items.read(namespace, id);
    if (!stored) return;
    const { path }: StoredRequest = JSON.parse(stored.request);
    const output = { authorized: true };
    await this.#signals.send(
      { runId: stored.runId, namespace },
      { type: 'item_answered', at: Date.now(), path, item: stored.number, output, by },
      { id, status: 'completed', output: JSON.stringify(output), by },
    );
  }
}
