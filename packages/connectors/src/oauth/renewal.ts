/**
 * Reads a grant's token from the database, and renews it once across the cluster.
 *
 * Many providers end a grant when a refresh token is used twice. So a process commits a claim before it sends one, and
 * the others wait for its result. The holder keeps extending the claim. If it stops, nobody can know whether the refresh
 * token was spent, so it is dropped, and the consent ends with its access token.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GrantKey, NeedsConsent, OAuthServer, Unprepared } from '@belay/runtime';
import { FailureError } from '../failure.ts';
import { configuredClient, dropRegistration, pinSecret } from './clients.ts';
import type { OAuthContext } from './context.ts';
import { discover } from './discovery.ts';
import {
  bindingOf,
  detailsOfIssue,
  type Grant,
  type GrantChange,
  type GrantDetails,
  type Tokens,
  throughOutage,
  union,
} from './grants.ts';
import { isOutageStatus, unavailable } from './provider-http.ts';
import { type Issued, type NotIssued, notIssued, requestTokens, revokeTokens } from './token-endpoint.ts';

const CLAIM_MS = 6000;
/** After an outage of the database every claim looks dead, so a holder gets this long to show that it lives. */
const GRACE_MS = 2000;
const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 250;
const PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
const BELAY = { name: 'belay' };
const ANSWER_LOST = 'The answer to a refresh was lost, and a refresh token is never used twice.';

export interface Demand {
  /** An access token that the server has turned down. */
  readonly rejected?: string;
  /** For client credentials: scopes that the token must have been asked with. */
  readonly scopes?: readonly string[];
}

interface Usable {
  readonly kind: 'usable';
  readonly grant: Grant;
  readonly accessToken: string;
}

type Found = Usable | NeedsConsent | Unprepared;

/** What a renewal leaves in the row, and why it gave no token. */
interface Settlement {
  readonly change: GrantChange;
  readonly failure?: Unprepared;
}

export class Renewal {
  readonly #context: OAuthContext;
  readonly #server: OAuthServer;
  readonly #key: GrantKey;
  readonly #demand: Demand;
  readonly #binding: string;
  /** The issue that the rejected token belongs to. */
  #rejectedIssue: string | undefined;
  #overdue: { readonly version: string | null; readonly since: number } | undefined;

  constructor(context: OAuthContext, server: OAuthServer, key: GrantKey, demand: Demand) {
    this.#context = context;
    this.#server = server;
    this.#key = key;
    this.#demand = demand;
    this.#binding = bindingOf(server);
  }

  async run(): Promise<Found> {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      const found = await this.#step(await this.#context.grants.read(this.#key));
      if (found) return found;
      await sleep(waitMs, undefined, { signal: this.#context.closed });
    }
  }

  get #needsPerson(): boolean {
    return this.#server.oauth.grant === 'authorization_code';
  }

  /** Null if another process is at work on the grant, or has just changed it. */
  async #step(grant: Grant): Promise<Found | null> {
    const { grants } = this.#context;
    const isBound = grant.details.binding === this.#binding;
    const tokens = isBound ? grants.tokensOf(grant) : null;
    if (!tokens && this.#needsPerson) return this.#needsConsent(grant);
    const details = isBound ? this.#withRejection(grant.details, tokens) : { binding: this.#binding };

    if (grant.claimedUntil !== null) {
      if (!this.#isAbandoned(grant)) return null;
      await grants.write(grant, tokens && this.#needsPerson ? afterLostAnswer(details, tokens) : { details, tokens });
      return null;
    }
    const now = grant.now();
    const hasScopes = (this.#demand.scopes ?? []).every((scope) => details.askedScopes?.includes(scope));
    const isValid = tokens && hasScopes && now < (details.expiresAt ?? Number.POSITIVE_INFINITY);
    const current: Usable | null = isValid ? { kind: 'usable', grant, accessToken: tokens.accessToken } : null;
    if (current && now < (details.renewAt ?? Number.POSITIVE_INFINITY)) return current;
    if (this.#needsPerson && !tokens?.refreshToken) {
      if (current) return current;
      const why = details.lostBecause ?? 'Its token is no longer valid, and the provider gave no refresh token.';
      const ended = await grants.write(grant, lost(details, why));
      return ended && this.#needsConsent(ended);
    }
    if (details.pause && now < details.pause.until) return current ?? details.pause.failure;
    return this.#renew(grant, details, tokens, current);
  }

  #withRejection(details: GrantDetails, tokens: Tokens | null): GrantDetails {
    if (tokens && tokens.accessToken === this.#demand.rejected) this.#rejectedIssue ??= details.issue;
    return tokens && details.issue === this.#rejectedIssue ? { ...details, renewAt: 0, expiresAt: 0 } : details;
  }

  #isAbandoned({ claimedUntil, version, now }: Grant): boolean {
    const isOverdue = now() > (claimedUntil ?? 0);
    if (!isOverdue) this.#overdue = undefined;
    else if (this.#overdue?.version !== version) this.#overdue = { version, since: now() };
    return this.#overdue !== undefined && now() - this.#overdue.since > GRACE_MS;
  }

  async #renew(
    grant: Grant,
    details: GrantDetails,
    tokens: Tokens | null,
    current: Usable | null,
  ): Promise<Found | null> {
    const { grants, store, http } = this.#context;
    const claim = randomUUID();
    const unchanged = { details, tokens };
    // If the claim's own answer is lost, the same write is made again, so that it is not left to look like a crash.
    const claimed = await this.#save(grant, { ...unchanged, version: claim, claimMs: CLAIM_MS });
    if (!claimed) return null;
    const extend = () => void store.extendClaim(grant.id, claim, CLAIM_MS).catch(() => undefined);
    const heartbeat = setInterval(extend, CLAIM_MS / 6);
    try {
      const { change, failure } = await (tokens && this.#needsPerson
        ? this.#refresh(claimed, tokens)
        : this.#askWithSecret(claimed, tokens));
      const saved = await this.#save(claimed, { ...change, version: randomUUID() });
      if (!saved) {
        // After a logout the new tokens belong to nobody. After a new consent, revoking them might end that too.
        const isOrphaned = !failure && change.tokens && (await grants.read(this.#key)).secret === null;
        if (isOrphaned) await revokeTokens(http, { ...change.tokens, server: this.#server }, change.tokens);
        return null;
      }
      if (!change.tokens) return failure ?? this.#needsConsent(saved);
      if (!failure) return { kind: 'usable', grant: saved, accessToken: change.tokens.accessToken };
      this.#context.logger.warn({ server: this.#server.name, namespace: this.#key.namespace }, failure.message);
      if (current && saved.now() < (details.expiresAt ?? 0)) return { ...current, grant: saved };
      return this.#needsPerson && !change.tokens.refreshToken ? null : failure;
    } finally {
      clearInterval(heartbeat);
    }
  }

  #save(grant: Grant, change: GrantChange): Promise<Grant | null> {
    return throughOutage(() => this.#context.grants.write(grant, change), this.#context.closed);
  }

  async #refresh(grant: Grant, tokens: Tokens): Promise<Settlement> {
    const { details } = grant;
    const { refreshToken = '', client } = tokens;
    const party = { ...tokens, server: this.#server };
    const outage = await this.#findOutage(tokens);
    const askedAt = grant.now();
    const parameters = { grant_type: 'refresh_token', refresh_token: refreshToken };
    const answer = outage ?? (await requestTokens(this.#context.http, party, parameters));
    if (answer.kind === 'issued') {
      const next = answer.refreshToken ?? refreshToken;
      const renewed = {
        ...tokens,
        accessToken: answer.accessToken,
        refreshToken: next,
        isReusable: next === refreshToken,
      };
      return { change: { details: { ...details, ...detailsOfIssue(answer, askedAt) }, tokens: renewed } };
    }
    const { failure } = answer;
    switch (answer.kind) {
      case 'unknown':
        return tokens.isReusable
          ? paused(grant, tokens, failure)
          : { change: afterLostAnswer(details, tokens), failure };
      case 'outage':
        return paused(grant, tokens, failure);
      case 'bad_client':
        // A configured secret can be corrected, and the consent is then as good as before.
        if (this.#server.oauth.clientId) return paused(grant, tokens, failure);
        await dropRegistration(this.#context, client).catch(() => undefined);
        return { change: lost(details, failure.message) };
      case 'rejected':
        return { change: lost(details, failure.message) };
    }
  }

  /**
   * A proxy answers 502 both when the provider is down and when its answer is lost. So the provider is first asked for
   * its metadata, which costs nothing if it fails.
   */
  async #findOutage({ provider: { metadataUrl }, isReusable }: Tokens): Promise<NotIssued | undefined> {
    if (!metadataUrl || isReusable) return undefined;
    const url = new URL(metadataUrl);
    try {
      const { status } = await this.#context.http.request(this.#server, url, {});
      if (status === 429 || !isOutageStatus(status)) return undefined;
      return notIssued('outage', unavailable(this.#server, `${url.origin} answered HTTP ${status}.`));
    } catch (error) {
      if (error instanceof FailureError) return notIssued('outage', error);
      throw error;
    }
  }

  /** The client credentials grant. */
  async #askWithSecret(grant: Grant, tokens: Tokens | null): Promise<Settlement> {
    const server = this.#server;
    try {
      const { provider, scopes } = await discover(this.#context.http, server);
      const party = { server, provider, client: await configuredClient(this.#context, server, provider) };
      const askedScopes = union(scopes, grant.details.askedScopes, this.#demand.scopes);
      const parameters = {
        grant_type: 'client_credentials',
        ...(askedScopes.length > 0 && { scope: askedScopes.join(' ') }),
      };
      const askedAt = grant.now();
      const answer: Issued | NotIssued = await requestTokens(this.#context.http, party, parameters);
      if (answer.kind !== 'issued') return paused(grant, tokens, answer.failure);
      await pinSecret(this.#context, party);
      const details = { binding: this.#binding, askedScopes, scopes: askedScopes, ...detailsOfIssue(answer, askedAt) };
      return { change: { details, tokens: { accessToken: answer.accessToken, provider, client: answer.client } } };
    } catch (error) {
      if (error instanceof FailureError) return paused(grant, tokens, notIssued('outage', error).failure);
      throw error;
    }
  }

  #needsConsent({ details, generation }: Grant): NeedsConsent {
    const { server } = this.#key;
    const isBound = details.binding === this.#binding;
    const why = isBound ? details.lostBecause : details.binding && 'Its settings have changed since the last one.';
    const message = why ? `"${server}" needs a new consent. ${why}` : `"${server}" needs consent.`;
    return { kind: 'needs_consent', generation, reason: why ? 'lost' : 'missing', message };
  }
}

function lost(details: GrantDetails, reason: string): GrantChange {
  const audit = { actor: BELAY, action: 'oauth.lost', details: { reason } } as const;
  return { details: { ...details, lostBecause: reason }, tokens: null, audit };
}

function afterLostAnswer(details: GrantDetails, tokens: Tokens): GrantChange {
  if (tokens.isReusable) return { details, tokens };
  return {
    details: { ...details, canRefresh: false, lostBecause: ANSWER_LOST },
    tokens: { ...tokens, refreshToken: undefined },
  };
}

/** Keeps the tokens. Only an outage is remembered, so that corrected settings work at once. */
function paused({ details, now }: Grant, tokens: Tokens | null, failure: Unprepared): Settlement {
  if (failure.kind !== 'not_sent') return { change: { details, tokens }, failure };
  const retryAfterMs = Math.min(Math.max(failure.retryAfterMs ?? 0, PAUSE_MS), LONGEST_PAUSE_MS);
  const pause = { until: now() + retryAfterMs, failure: { ...failure, retryAfterMs } };
  return { change: { details: { ...details, pause }, tokens }, failure: pause.failure };
}
