// Hands tokens to calls from memory. One statement in the background confirms all the tokens that are in use.
import type { AccessToken, Challenge, GrantKey, OAuthServer, TokenResult, Unprepared } from '@belay/runtime';
import { isOutage, isRefusal, issuedTokens } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { STOPPED } from '../failure.ts';
import { type OAuthContext, serverOf } from './context.ts';
import { readChallenge } from './discovery.ts';
import { type Grant, union } from './grants.ts';
import { type Demand, Renewal } from './renewal.ts';

/** A token is used for this long after the database last confirmed it. A logout waits as long, and so holds everywhere. */
export const CONFIRMED_FOR_MS = 1000;
const CONFIRM_EVERY_MS = 400;
const IDLE_MS = 30_000;
/** A server that asks for new scopes without end is refused here. */
const MOST_SCOPES = 200;

interface Cached {
  readonly token: AccessToken;
  readonly grant: Grant;
  confirmedAt: number;
  usedAt: number;
}

export class TokenCache {
  readonly #context: OAuthContext;
  readonly #cached = new Map<string, Cached>();
  /** Calls that need the same thing share one renewal. */
  readonly #loading = new Map<string, Promise<TokenResult>>();
  #timer: NodeJS.Timeout | undefined;

  constructor(context: OAuthContext) {
    this.#context = context;
  }

  async get(key: GrantKey): Promise<TokenResult> {
    const cached = this.#cached.get(nameOf(key));
    const now = performance.now();
    if (!cached || now - cached.confirmedAt >= CONFIRMED_FOR_MS || isDue(cached.grant)) return this.#load(key, {});
    cached.usedAt = now;
    return cached.token;
  }

  async rejected(key: GrantKey, token: AccessToken, challenge: Challenge): Promise<TokenResult> {
    if (this.#cached.get(nameOf(key))?.token.value === token.value) this.#cached.delete(nameOf(key));
    if (challenge.status !== 403) return this.#load(key, { rejected: token.value });
    return this.#askForMore(key, token, challenge).catch((error) => this.#failureOf(error));
  }

  /** Resolves once the renewals that are under way have ended. */
  async settled(): Promise<void> {
    await Promise.all(this.#loading.values());
  }

  async #askForMore(key: GrantKey, token: AccessToken, { header }: Challenge): Promise<TokenResult> {
    const server = serverOf(this.#context, key);
    const { scopes } = await readChallenge(header);
    const grant = await this.#context.grants.read(key);
    const tokens = this.#context.grants.tokensOf(grant);
    if (!tokens || grant.generation !== token.generation) return this.#load(key, {});
    const { askedScopes = [] } = grant.details;
    const more = scopes.filter((scope) => !askedScopes.includes(scope));
    const usesSecret = server.oauth.grant === 'client_credentials';
    // Another call may have got a token with these scopes already.
    if (usesSecret && more.length === 0 && tokens.accessToken !== token.value) return this.#load(key, {});
    if (more.length === 0 || union(askedScopes, grant.wantedScopes, more).length > MOST_SCOPES)
      return lacksScope(server, more.length === 0 ? scopes : []);
    if (usesSecret) return this.#load(key, { scopes: more });
    await this.#context.store.wantScopes(grant.id, grant.generation, more);
    const message = `"${key.server}" needs consent to more scope: ${more.join(' ')}.`;
    return { kind: 'needs_consent', generation: grant.generation, reason: 'more_scope', message };
  }

  #load(key: GrantKey, demand: Demand): Promise<TokenResult> {
    const name = nameOf(key) + JSON.stringify(demand);
    const loading =
      this.#loading.get(name) ??
      this.#read(key, demand)
        .catch((error) => this.#failureOf(error))
        .finally(() => this.#loading.delete(name));
    this.#loading.set(name, loading);
    return loading;
  }

  async #read(key: GrantKey, demand: Demand): Promise<TokenResult> {
    this.#context.closed.throwIfAborted();
    const found = await new Renewal(this.#context, serverOf(this.#context, key), key, demand).run();
    if (found.kind !== 'usable') return found;
    const { grant, accessToken: value } = found;
    const token = { kind: 'token', value, generation: grant.generation } as const;
    for (const earlier of this.#context.grants.tokensOf(grant)?.earlier ?? [])
      issuedTokens.add({ name: `oauth.${key.server}`, value: earlier });
    this.#cached.set(nameOf(key), { token, grant, confirmedAt: grant.readAt, usedAt: performance.now() });
    this.#confirmSoon();
    return token;
  }

  #confirmSoon(): void {
    if (this.#timer || this.#cached.size === 0) return;
    const confirm = async () => {
      // After a failure the tokens go unconfirmed, and the next call reads the database itself.
      await this.#confirm().catch(() => undefined);
      this.#timer = undefined;
      this.#confirmSoon();
    };
    this.#timer = setTimeout(() => void confirm(), CONFIRM_EVERY_MS).unref();
  }

  async #confirm(): Promise<void> {
    const startedAt = performance.now();
    for (const [name, { usedAt }] of this.#cached)
      if (this.#context.closed.aborted || startedAt - usedAt > IDLE_MS) this.#cached.delete(name);
    const entries = [...this.#cached];
    if (entries.length === 0) return;
    const { grants } = await this.#context.store.readGrants(entries.map(([, { grant }]) => grant.id));
    entries.forEach(([name, cached], index) => {
      if (grants[index]?.version === cached.grant.version) cached.confirmedAt = startedAt;
      else if (this.#cached.get(name) === cached) this.#cached.delete(name);
    });
  }

  #failureOf(error: unknown): Unprepared {
    if (this.#context.closed.aborted) return STOPPED;
    // A process that lacks the encryption key may be restarted with it, or another may take the run.
    if (isOutage(error) || (isRefusal(error) && error.code === 'bad_settings'))
      return { kind: 'not_sent', message: messageOf(error) };
    if (isRefusal(error)) return { kind: 'refused', code: 'oauth_failed', message: error.message };
    this.#context.logger.error({ err: error }, 'Could not get an OAuth token');
    return { kind: 'not_sent', message: 'Belay could not get an OAuth token. Its log says why.' };
  }
}

function nameOf({ namespace, server, user }: GrantKey): string {
  return JSON.stringify([namespace, server, user]);
}

function isDue({ details, now }: Grant): boolean {
  return details.renewAt !== undefined && now() >= details.renewAt;
}

function lacksScope({ name, definedAt }: OAuthServer, asked: readonly string[]): Unprepared {
  const message =
    asked.length > 0
      ? `"${name}" wants the scope ${asked.join(' ')}. Belay has asked the provider for it, and the server still refuses the token. Check what the account may do.`
      : `"${name}" wants more scope than its token has. List the scopes that it needs under ${definedAt}.`;
  return { kind: 'refused', code: 'insufficient_scope', message };
}
