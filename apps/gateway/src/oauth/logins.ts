import { randomBytes, randomUUID } from 'node:crypto';
import { Encryption } from '@belay/auth';
import { PublicUrl } from '@belay/platform';
import {
  admits,
  ConsentStore,
  Consents,
  consentUrl,
  type Grant,
  type GrantKey,
  hasScope,
  type Login,
  type Logout,
  mayConsentAs,
  type OAuthServer,
  oauthServersOf,
  type Principal,
  requireScope,
  type StoredLogin,
  ToolRelay,
  userOf,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, didYouMean, quote } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { announceGrant, userNameOf } from './consent-links.ts';

const LOGIN_LIFE_MS = 15 * 60_000;

/** Giving and withdrawing consent ahead of any call. */
@Injectable()
export class Logins {
  readonly #servers: ReadonlyMap<string, OAuthServer>;

  constructor(
    private readonly settings: Settings,
    private readonly store: ConsentStore,
    private readonly consents: Consents,
    private readonly relay: ToolRelay,
    private readonly publicUrl: PublicUrl,
    private readonly encryption: Encryption,
  ) {
    this.#servers = oauthServersOf(settings);
  }

  /** The namespace's shared grants and the caller's own. Without the read scope, only the latter. */
  async list(principal: Principal): Promise<Grant[]> {
    const keys = [...this.#servers.keys()].flatMap((name) => this.#keyIfAny(principal, name) ?? []);
    const shown = keys.filter(({ user }) => user !== null || hasScope(principal, 'read'));
    return (shown.length > 0 ? await this.consents.status(shown) : []).map((status) => ({
      server: status.key.server,
      user: status.key.user === null ? null : principal.name,
      connected: status.isConnected,
      scopes: [...status.scopes],
      granted_by: status.grantedBy,
      granted_at: status.grantedAt?.toISOString() ?? null,
    }));
  }

  async start(principal: Principal, name: string, user?: string): Promise<Login> {
    const key = this.#keyToChange(principal, name, user);
    if (key.user !== null && !mayConsentAs(principal, key.user))
      throw new BelayError(
        'forbidden',
        "Nobody can give another person's consent. They must log in with their own key.",
      );
    return this.#open(principal, key, await this.#generationOf(key));
  }

  async get(principal: Principal, id: string): Promise<Login> {
    const login = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id) ? await this.store.findLogin({ id }) : undefined;
    if (login?.namespace !== principal.namespace || login.createdById !== principal.id)
      throw new BelayError('not_found', `This key has started no login with the id ${quote(id)}.`);
    return this.#view(login, await this.#generationOf(login));
  }

  async end(principal: Principal, name: string, user?: string): Promise<Logout> {
    const key = this.#keyToChange(principal, name, user);
    const wasConnected = await this.consents.forget(key, principal);
    announceGrant(this.relay, key);
    return {
      server: key.server,
      user: key.user === userOf(principal) ? principal.name : key.user,
      was_connected: wasConnected,
    };
  }

  /** The address that this caller would be given if its call waited. Undefined if no consent is lacking. */
  async addressIfLacking(principal: Principal, server: string): Promise<string | undefined> {
    requireScope(principal, 'run');
    const key = this.#keyIfAny(principal, server);
    const [status] = key ? await this.consents.status([key]) : [];
    return status?.isConnected === false ? (await this.#open(principal, status.key, status.generation)).url : undefined;
  }

  async #open({ id: createdById, name: createdBy }: Principal, key: GrantKey, generation: number): Promise<Login> {
    const login = { ...key, generation, id: randomUUID(), link: randomBytes(32).toString('hex') };
    const stored = await this.store.addLogin({ ...login, createdBy, createdById }, LOGIN_LIFE_MS);
    if (!stored) throw new Error('The login was not stored.');
    return this.#view(stored, generation);
  }

  #view(login: StoredLogin, generation: number): Login {
    const { id, server, failure } = login;
    const user = userNameOf(login);
    const unfinished = login.isExpired ? 'expired' : failure === null ? 'pending' : 'failed';
    const status = generation > login.generation ? 'connected' : unfinished;
    const url = consentUrl(this.publicUrl.get(), login.link, this.encryption);
    const error = status === 'failed' ? failure : null;
    return { id, server, user, url, status, error, expires_at: login.expiresAt.toISOString() };
  }

  async #generationOf({ namespace, server, user }: GrantKey): Promise<number> {
    return (await this.consents.status([{ namespace, server, user }]))[0]?.generation ?? 0;
  }

  #keyIfAny(principal: Principal, server: string): GrantKey | undefined {
    const { namespace } = principal;
    const found = this.#servers.get(server);
    if (!found || !admits(found, namespace) || found.oauth.grant !== 'authorization_code') return undefined;
    return { namespace, server, user: found.oauth.perUser ? userOf(principal) : null };
  }

  /** One's own grant takes the run scope. A shared one, or another person's, takes admin. */
  #keyToChange(principal: Principal, name: string, user: string | undefined): GrantKey {
    const usable = [...this.#servers.values()].filter((server) => admits(server, principal.namespace));
    const service = this.settings.services.get(name);
    const meanings = [name, service?.kind === 'mcp' && service.server, `a2a:${name}`];
    const [server] = meanings.flatMap((meant) => usable.filter((known) => known.name === meant));
    if (!server) {
      const names = usable.map((known) => known.name);
      const hint = didYouMean(name, names) ?? 'Give it "oauth" in belay.yaml.';
      throw new BelayError('not_found', `No server, service or agent named ${quote(name)} uses OAuth. ${hint}`);
    }
    const key = this.#keyIfAny(principal, server.name);
    if (!key)
      throw new BelayError('invalid_request', `${quote(name)} uses client credentials, and needs nobody's consent.`);
    if (key.user === null && user !== undefined)
      throw new BelayError('invalid_request', `${quote(name)} is not per_user, so it takes no user.`);
    const isOwn = key.user !== null && (user ?? key.user) === key.user;
    requireScope(principal, isOwn ? 'run' : 'admin');
    return isOwn ? key : { ...key, user: user ?? null };
  }
}
