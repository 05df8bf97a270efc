/**
 * Follows a link to the provider and back. A link belongs to a work item or to a login, and each use of it starts a new
 * attempt. It is checked again at the callback, so an attempt that was left open cannot replace a later consent.
 */
import { hash, randomBytes } from 'node:crypto';
import { Encryption } from '@belay/auth';
import {
  type Actor,
  ConsentStore,
  Consents,
  ConsentWaits,
  type GrantKey,
  ItemStore,
  isPerson,
  LINK_HOLDER,
  Logger,
  mayConsentAs,
  mayGiveShared,
  type Principal,
  SERVER_LISTS,
  Signals,
  type StoredLogin,
  type StoredRequest,
  ToolRelay,
} from '@belay/runtime';
import { BelayError, messageOf, quote } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

export const VISIT_LIFE_MS = 30 * 60_000;

const SIGNED_LINK = /^([\da-f]{64})([\da-f]{32})$/;
const ITEM_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

export interface OpenLink {
  /** As it is stored: without its signature. */
  readonly link: string;
  readonly key: GrantKey;
  /** The name of `key.user`. */
  readonly userName: string | null;
  /** Set unless having the link is enough. It says whether a person may use it. */
  readonly admits: ((principal: Principal) => boolean) | undefined;
  /** Who is taken to consent, if nobody signs in. */
  readonly actor: Actor;
}

export interface Departure {
  /** At the provider. */
  readonly url: string;
  readonly state: string;
  /** For a `per_user` server: what the browser must bring back. */
  readonly browser: string | null;
}

/** How a visitor at the callback shows that they are the one who set out. */
export interface Proof {
  readonly browser: string | undefined;
  readonly principal: Principal | undefined;
}

@Injectable()
export class ConsentLinks {
  readonly #waits: ConsentWaits;

  constructor(
    private readonly store: ConsentStore,
    private readonly items: ItemStore,
    private readonly consents: Consents,
    private readonly relay: ToolRelay,
    private readonly logger: Logger,
    private readonly encryption: Encryption,
    signals: Signals,
  ) {
    this.#waits = new ConsentWaits(store, items, consents, signals);
  }

  /** Throws `not_found` for an unknown link, and `item_closed` for one that no longer works. */
  async open(given: string): Promise<OpenLink> {
    if (ITEM_ID.test(given)) return this.#open(given);
    const [, link = '', signature = ''] = SIGNED_LINK.exec(given) ?? [];
    if (!this.encryption.verify(link, signature)) throw unknownLink();
    return this.#open(link);
  }

  async #open(link: string): Promise<OpenLink> {
    const found = (await this.#ofItem(link)) ?? (await this.#ofLogin(link));
    if (!found) throw unknownLink();
    const { key, userName, generation, closed, actor = { name: LINK_HOLDER }, admitsToShared } = found;
    const [status] = await this.consents.status([key]);
    if ((status?.generation ?? 0) > generation)
      throw new BelayError(
        'item_closed',
        `The consent for ${quote(key.server)} has been given since this link was made.`,
      );
    if (closed) throw new BelayError('item_closed', `${closed} Get a new link with: belay login ${key.server}`);
    const { user } = key;
    return { link, key, userName, actor, admits: user === null ? admitsToShared : (who) => mayConsentAs(who, user) };
  }

  requireRightTo({ key, userName, admits }: OpenLink, principal: Principal): void {
    if (!admits || (principal.namespace === key.namespace && admits(principal))) return;
    const rule =
      userName === null
        ? 'This link is for the person whose call waits, or for one with the approve scope'
        : `This link connects an account for ${quote(userName)}, and takes ${isPerson(key.user ?? '') ? 'the very key or identity that it was made for' : 'an admin'}`;
    throw new BelayError('forbidden', `${rule}. You are signed in as ${quote(principal.name)}. Nothing was connected.`);
  }

  async depart(opened: OpenLink, principal: Principal | undefined): Promise<Departure> {
    const { link, key, admits } = opened;
    if (admits && !principal) throw new BelayError('unauthorized', 'Sign in first.');
    if (principal) this.requireRightTo(opened, principal);
    const browser = key.user === null ? null : randomBytes(32).toString('hex');
    const { name, id } = principal ?? opened.actor;
    const url = await this.consents
      .begin(key, { actor: { name, id } })
      .catch((error: unknown) => this.#fail(link, error));
    const state = new URL(url).searchParams.get('state') ?? '';
    await this.store.addVisit(state, { link, browser: browser && hash('sha256', browser) }, VISIT_LIFE_MS);
    await this.store.noteFailure(link, null);
    return { url, state, browser };
  }

  /** Gives the link whose consent was given. Throws `denied` if the person refused at the provider. */
  async arrive(query: URLSearchParams, proof: Proof): Promise<OpenLink> {
    const visit = await this.store.takeVisit(query.get('state') ?? '');
    if (!visit) {
      const message = 'This attempt has expired, was used already, or did not start here. Open your link again.';
      throw new BelayError('bad_request', message);
    }
    const opened = await this.#open(visit.link);
    const { key, userName, admits } = opened;
    const { principal } = proof;
    const isSame =
      visit.browser === null ||
      (principal
        ? principal.namespace === key.namespace && admits?.(principal)
        : visit.browser === hash('sha256', proof.browser ?? ''));
    if (!isSame) {
      const message = `This attempt was started in another browser, for ${quote(userName ?? '')}, so no account was connected. If someone sent you the address, they were about to get the use of your account. If it is your own, open your link again, and finish in the same browser, with cookies allowed.`;
      return this.#fail(visit.link, new BelayError('forbidden', message));
    }
    const outcome = await this.consents.finish(query).catch((error: unknown) => this.#fail(visit.link, error));
    if (outcome.kind !== 'granted')
      return this.#fail(
        visit.link,
        new BelayError(outcome.kind === 'denied' ? 'denied' : 'bad_request', outcome.message),
      );
    announceGrant(this.relay, key);
    await this.#waits
      .resume({ ...key, generation: outcome.generation }, outcome.actor.name)
      .catch((error) => this.logger.debug({ reason: messageOf(error) }, 'Waiting runs were left to the scheduler'));
    return opened;
  }

  /** `belay login` waits to hear why. */
  async #fail(link: string, error: unknown): Promise<never> {
    if (error instanceof BelayError) await this.store.noteFailure(link, error.message);
    throw error;
  }

  async #ofItem(link: string): Promise<Target | undefined> {
    const found = await this.store.findItem(link);
    const stored = found && (await this.items.read(found.namespace, found.id));
    if (!stored) return undefined;
    const { consent }: StoredRequest = JSON.parse(stored.request);
    return (
      consent && {
        key: { namespace: found.namespace, server: consent.server, user: consent.user },
        userName: consent.user === null ? null : (stored.consentUserName ?? consent.user),
        generation: consent.generation,
        closed: stored.status !== 'open' && 'The call that this link was made for no longer waits.',
        admitsToShared: link === stored.id ? (who) => mayGiveShared(who, stored) : undefined,
      }
    );
  }

  async #ofLogin(link: string): Promise<Target | undefined> {
    const login = await this.store.findLogin({ link });
    if (!login) return undefined;
    const { namespace, server, user, generation } = login;
    const actor = { name: login.createdBy, id: login.createdById };
    return {
      key: { namespace, server, user },
      userName: userNameOf(login),
      generation,
      closed: login.isExpired && 'This link has expired.',
      actor,
    };
  }
}

function unknownLink(): BelayError {
  return new BelayError('not_found', 'This link is not known. Check that all of it was copied, or get a new one.');
}

export function userNameOf({ user, createdBy, createdById }: StoredLogin): string | null {
  return user === createdById ? createdBy : user;
}

/** A server's tools come and go with its consent, so assistants are told to list them again. */
export function announceGrant(relay: ToolRelay, { namespace, server, user }: GrantKey): void {
  for (const list of SERVER_LISTS) relay.announce({ namespace, server, list, ...(user !== null && { caller: user }) });
}

interface Target {
  readonly key: GrantKey;
  readonly userName: string | null;
  readonly generation: number;
  /** Why it no longer works, as a sentence. */
  readonly closed: string | false;
  readonly actor?: Actor;
  readonly admitsToShared?: OpenLink['admits'];
}
