// A grant as the database holds it. Every change is written only over the version that was read.
import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Actor,
  type AuditAction,
  auditEntry,
  type GrantKey,
  isOutage,
  type OAuthServer,
  type OAuthStore,
  type StoredGrant,
  type Unprepared,
} from '@belay/runtime';
import type { JsonObject } from '@belay/workflow-model';
import type { Provider } from './discovery.ts';
import type { Client, Issued } from './token-endpoint.ts';

/** A token is renewed when a quarter of its life is left, but no earlier than this before its end. */
const MOST_AHEAD_MS = 60_000;
/** How long tokens that exist only in memory wait for the database to come back. */
const SAVE_PATIENCE_MS = 120_000;
const SAVE_PAUSE_MS = 200;
const MOST_EARLIER_TOKENS = 8;

export interface Cipher {
  encrypt(text: string, purpose: string): string;
  decrypt(stored: string, purpose: string): string;
}

/** What is encrypted. */
export interface Tokens {
  readonly accessToken: string;
  /** The access tokens before it, latest first. They may still be valid, so a process that never had them must mask them too. */
  readonly earlier?: readonly string[];
  readonly refreshToken?: string | undefined;
  /** The provider has answered a refresh with no other refresh token, so using this one again is harmless. */
  readonly isReusable?: boolean;
  readonly provider: Provider;
  readonly client: Client;
}

/** What is not. Times are by the database's clock. */
export interface GrantDetails {
  /** `bindingOf` the settings under which it was given. */
  readonly binding?: string;
  readonly askedScopes?: readonly string[];
  readonly scopes?: readonly string[];
  readonly grantedBy?: string;
  readonly grantedAt?: number;
  /** Differs for each issue of tokens, even if the provider gives the same access token again. */
  readonly issue?: string;
  readonly renewAt?: number | undefined;
  readonly expiresAt?: number | undefined;
  readonly canRefresh?: boolean;
  /** A sentence. It is set once a consent has ended, or will end with its access token. */
  readonly lostBecause?: string | undefined;
  /** After an outage of the provider, no process asks it again until then. */
  readonly pause?: { readonly until: number; readonly failure: Unprepared } | undefined;
}

export interface Grant extends Omit<StoredGrant, 'version' | 'details'> {
  readonly id: string;
  readonly key: GrantKey;
  /** Null if it has no row. */
  readonly version: string | null;
  readonly details: GrantDetails;
  /** When the read began, by `performance.now()`. */
  readonly readAt: number;
  /** The database's time. */
  readonly now: () => number;
}

export interface GrantChange {
  readonly details: GrantDetails;
  readonly tokens: Tokens | null;
  readonly version?: string;
  readonly isConsent?: boolean;
  readonly claimMs?: number;
  readonly clearsWanted?: boolean;
  readonly audit?: { readonly actor: Actor; readonly action: AuditAction; readonly details?: JsonObject } | undefined;
}

export function idOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts));
}

export function idOfGrant({ namespace, server, user }: GrantKey): string {
  return idOf(namespace, server, user);
}

/** Tokens are used only under the settings that they were issued for. A new client secret alone changes nothing. */
export function bindingOf({ url, oauth }: OAuthServer): string {
  const { grant, clientId, tokenUrl, authorizationUrl, resource, scopes } = oauth;
  return idOf(url, grant, clientId, tokenUrl, authorizationUrl, resource, scopes?.toSorted());
}

export function union(...lists: (readonly string[] | undefined)[]): string[] {
  return [...new Set(lists.flatMap((list) => list ?? []))];
}

/** `askedAt` is when the request was sent, so the token's end is never guessed too late. */
export function detailsOfIssue({ lifeMs, scopes }: Issued, askedAt: number): GrantDetails {
  return {
    issue: randomUUID(),
    expiresAt: lifeMs && askedAt + lifeMs,
    renewAt: lifeMs && askedAt + lifeMs - Math.min(lifeMs / 4, MOST_AHEAD_MS),
    pause: undefined,
    ...(scopes && { scopes }),
  };
}

/** For a write that would cost a consent if it were given up. */
export async function throughOutage<Result>(work: () => Promise<Result>, closed: AbortSignal): Promise<Result> {
  const deadline = performance.now() + SAVE_PATIENCE_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || closed.aborted || performance.now() > deadline) throw error;
      await sleep(SAVE_PAUSE_MS);
    }
  }
}

export class Grants {
  readonly #store: OAuthStore;
  readonly #cipher: Cipher;

  constructor(store: OAuthStore, cipher: Cipher) {
    this.#store = store;
    this.#cipher = cipher;
  }

  async read(key: GrantKey): Promise<Grant> {
    const readAt = performance.now();
    const { now, grants } = await this.#store.readGrants([idOfGrant(key)]);
    return toGrant(key, grants[0], now, readAt);
  }

  async readAll(keys: readonly GrantKey[]): Promise<Grant[]> {
    const readAt = performance.now();
    const { now, grants } = await this.#store.readGrants(keys.map(idOfGrant));
    return keys.map((key, index) => toGrant(key, grants[index], now, readAt));
  }

  tokensOf({ id, secret }: Grant): Tokens | null {
    if (secret === null) return null;
    const tokens: Tokens = JSON.parse(this.#cipher.decrypt(secret, `oauth_grants/${id}`));
    return tokens;
  }

  /** The grant as written, or null if another process wrote first. With a `version`, it may be called again. */
  async write(grant: Grant, change: GrantChange): Promise<Grant | null> {
    const { id, key } = grant;
    const { details, tokens, version = randomUUID(), claimMs, clearsWanted, audit } = change;
    const generation = grant.generation + (change.isConsent ? 1 : 0);
    const kept = tokens && { ...tokens, earlier: this.#accessTokensBefore(grant, tokens) };
    const secret = kept && this.#cipher.encrypt(JSON.stringify(kept), `oauth_grants/${id}`);
    const told = { user: key.user ?? undefined, ...audit?.details };
    const readAt = performance.now();
    const isWritten = await this.#store.writeGrant({
      id,
      key,
      expected: grant.version,
      version,
      generation,
      details: JSON.stringify(details),
      secret,
      claimMs,
      clearsWanted,
      audit: audit && auditEntry(audit.actor, audit.action, key.server, told, version),
    });
    return isWritten ? { ...grant, version, generation, details, secret, readAt } : null;
  }

  #accessTokensBefore(grant: Grant, next: Tokens): string[] {
    let replaced: Tokens | null = null;
    try {
      replaced = this.tokensOf(grant);
    } catch {
      // A new consent must be able to replace tokens that cannot be decrypted.
    }
    const all = replaced ? [replaced.accessToken, ...(replaced.earlier ?? [])] : [];
    return all.filter((token) => token !== next.accessToken).slice(0, MOST_EARLIER_TOKENS);
  }
}

function toGrant(key: GrantKey, row: StoredGrant | null | undefined, now: number, readAt: number): Grant {
  const offset = now - performance.now();
  return {
    ...(row ?? { version: null, generation: 0, secret: null, wantedScopes: [], claimedUntil: null }),
    id: idOfGrant(key),
    key,
    details: JSON.parse(row?.details ?? '{}'),
    readAt,
    now: () => offset + performance.now(),
  };
}
