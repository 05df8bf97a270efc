/**
 * Puts OAuth tokens on the requests to MCP servers, HTTP services and A2A agents. A token is fetched while a call is
 * prepared, so that a missing consent or a provider's outage never leaves the call's outcome unknown.
 */
import {
  type AccessToken,
  type AccessTokens,
  type CallingRun,
  type GrantKey,
  issuedTokens,
  isTokenChallenge,
  type OAuthSettings,
  type TokenResult,
  type Unprepared,
  userOf,
} from '@belay/runtime';
import { FailureError } from '../failure.ts';
import type { HttpResponse } from '../http/http-client.ts';
import { LEASE_RAN_OUT, stillHoldsLease, takeWriteCheck, withWriteCheck } from '../write-check.ts';

/** A call's own request comes sooner than this after its preparation. Later ones, such as polls, notice a logout. */
const HELD_MS = 30_000;

/** Whom a request is made for. There is no user where nobody in particular asks, as for a server's health. */
export interface OnBehalf {
  readonly namespace: string;
  readonly user?: string | undefined;
}

export function behalfOf({ namespace, user, claimed }: CallingRun): OnBehalf {
  return { namespace, user: user ?? (claimed && userOf(claimed)) };
}

/** Gives undefined for a server that has no `oauth`. */
export type Bearers = (behalf: OnBehalf) => Bearer | undefined;

/** `server` is as in `GrantKey`. `tokens` is missing in a process that has no database. */
export function bearersOf(
  tokens: AccessTokens | undefined,
  server: string,
  { oauth, url }: { readonly oauth?: OAuthSettings | undefined; readonly url: string },
): Bearers {
  if (!oauth) return () => undefined;
  const origin = URL.parse(url)?.origin;
  return ({ namespace, user }) => {
    if (!oauth.perUser) return new Bearer(tokens, { namespace, server, user: null }, origin);
    return new Bearer(tokens, { namespace, server, user: user ?? null }, origin, user === undefined);
  };
}

/** Sends requests with the token of one grant. */
export class Bearer {
  readonly key: GrantKey;
  /** Rises with each consent, which may be for another account or bring more scope. */
  generation = 0;
  /** Whether the last look found that there is no grant at all, as after a logout. */
  isLoggedOut = false;
  readonly #tokens: AccessTokens | undefined;
  readonly #origin: string | undefined;
  readonly #lacksUser: boolean;
  #held: { readonly token: AccessToken; readonly until: number } | undefined;

  constructor(tokens: AccessTokens | undefined, key: GrantKey, origin: string | undefined, lacksUser = false) {
    this.key = key;
    this.#tokens = tokens;
    this.#origin = origin;
    this.#lacksUser = lacksUser;
  }

  /** Fetches the token, refreshed if need be. Gives undefined if there is one, and else the reason. */
  async prepare(): Promise<Unprepared | undefined> {
    const token = await this.#fetch();
    return token.kind === 'token' ? undefined : token;
  }

  /**
   * Makes a request by `send`, and once more if the server turns the token down and there is a better one. The answer
   * to that is returned, whatever it is. Throws a `FailureError` if there is no token. The request has then had no
   * effect, which says nothing about a call's earlier requests. `hasRun` finds a refusal that cannot be believed.
   */
  async request<Answer extends HttpResponse>(
    url: URL,
    init: RequestInit,
    send: (init: RequestInit) => Promise<Answer>,
    hasRun?: (answer: Answer) => Promise<boolean>,
  ): Promise<Answer> {
    if (url.origin !== this.#origin) return send(init);
    const check = takeWriteCheck();
    const tokenFrom = async (source: () => Promise<AccessToken | Unprepared>) => {
      if (check) check.awaitsToken = true;
      const token = await source();
      if (token.kind !== 'token') throw new FailureError(token);
      if (check && !(await stillHoldsLease())) throw new FailureError(LEASE_RAN_OUT);
      if (check) check.awaitsToken = false;
      return token;
    };
    const [tokens, held] = [this.#tokens, this.#held];
    let token = held && performance.now() < held.until ? held.token : await tokenFrom(() => this.#fetch());
    // A refreshed token may then lack scope, so a 401 and a 403 are each followed up once.
    const followedUp: number[] = [];
    for (;;) {
      const headers = new Headers(init.headers);
      headers.set('authorization', `Bearer ${token.value}`);
      const answer = await withWriteCheck(check, () => send({ ...init, headers }));
      const challenge = { status: answer.status, header: answer.headers['www-authenticate'] };
      if (!tokens || !isTokenChallenge(challenge)) return answer;
      if (followedUp.includes(answer.status) || (await hasRun?.(answer))) return answer;
      followedUp.push(answer.status);
      answer.body.destroy();
      token = await tokenFrom(async () => this.#take(await tokens.rejected(this.key, token, challenge)));
    }
  }

  async #fetch(): Promise<AccessToken | Unprepared> {
    const { server } = this.key;
    if (this.#lacksUser) {
      const message = `"${server}" needs each user's own consent (oauth.per_user), and was asked for nobody in particular.`;
      return { kind: 'not_sent', message, consent: { server, user: null, generation: 0 } };
    }
    if (this.#tokens) return this.#take(await this.#tokens.get(this.key));
    return { kind: 'not_sent', message: `"${server}" needs an OAuth token, which this process cannot read.` };
  }

  #take(result: TokenResult): AccessToken | Unprepared {
    const { server, user } = this.key;
    this.isLoggedOut = result.kind === 'needs_consent' && result.reason === 'missing';
    if (result.kind === 'token') {
      issuedTokens.add({ name: `oauth.${server}`, value: result.value });
      this.#held = { token: result, until: performance.now() + HELD_MS };
      this.generation = result.generation;
      return result;
    }
    if (result.kind !== 'needs_consent') return result;
    this.#held = undefined;
    return { kind: 'not_sent', message: result.message, consent: { server, user, generation: result.generation } };
  }
}
