import { type AccessTokens, type AgentSettings, agentsFor } from '@belay/runtime';
import { isJsonObject } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';
import { httpAddress } from '../http/http-address.ts';
import type { HttpClient, HttpClients } from '../http/http-client.ts';
import { type Bearer, bearersOf, type OnBehalf } from '../oauth/bearer.ts';
import { unknownAgent } from '../tools/unknown-names.ts';
import { type AgentEndpoint, agentFetch } from './agent-fetch.ts';
import { type AgentCard, readCard } from './read-wire.ts';

const CARD_PATHS = ['/.well-known/agent-card.json', '/.well-known/agent.json'];
const CARD_LIFE_MS = 60_000;
/** Each user of a `per_user` agent has a card of their own. */
const MOST_CARDS = 1000;
const CARD_TIMEOUT_MS = 15_000;

export interface KnownAgent extends AgentEndpoint {
  readonly settings: AgentSettings;
  readonly origin: string;
  readonly card: AgentCard;
}

/** Finds the configured agents' cards, and remembers each for a minute. */
export class AgentDirectory {
  readonly #agents: ReadonlyMap<string, AgentSettings>;
  readonly #clients: HttpClients;
  readonly #resultBytes: number;
  readonly #tokens: AccessTokens | undefined;
  readonly #known = new Map<string, { until: number; agent: Promise<KnownAgent> }>();

  constructor(
    agents: ReadonlyMap<string, AgentSettings>,
    clients: HttpClients,
    resultBytes: number,
    tokens?: AccessTokens,
  ) {
    this.#tokens = tokens;
    this.#agents = agents;
    this.#clients = clients;
    this.#resultBytes = resultBytes;
  }

  /**
   * Rejects with a `FailureError`. With `fresh`, the card is fetched again even if it is cached. With `onlyCard`, no call
   * follows, so the card is asked for without a token if there is none. Most cards are public.
   */
  async find(name: string, behalf: OnBehalf, { fresh = false, onlyCard = false } = {}): Promise<KnownAgent> {
    const usable = agentsFor(this.#agents, behalf.namespace);
    const settings = usable.get(name);
    if (!settings) throw new FailureError(unknownAgent(name, usable.keys()));
    const bearer = settings.oauth && bearersOf(this.#tokens, `a2a:${name}`, settings)(behalf);
    const lacking = bearer && (await bearer.prepare());
    if (lacking && !onlyCard) throw new FailureError(lacking);
    const key = lacking ? `${behalf.namespace}/${name}/public` : this.#keyOf(name, behalf);
    const withBearer = async (agent: Promise<KnownAgent>) => (bearer ? { ...(await agent), bearer } : agent);
    const known = fresh ? undefined : this.#known.get(key);
    if (known && known.until > performance.now()) return withBearer(known.agent);
    const agent = this.#look(name, settings, this.#clients.of(behalf.namespace), lacking ? undefined : bearer);
    if (this.#known.size >= MOST_CARDS) this.#known.clear();
    this.#known.set(key, { until: performance.now() + CARD_LIFE_MS, agent });
    agent.catch(() => this.#known.delete(key));
    return agent;
  }

  forget(name: string, behalf: OnBehalf): void {
    this.#known.delete(this.#keyOf(name, behalf));
  }

  #keyOf(name: string, { namespace, user }: OnBehalf): string {
    return JSON.stringify([namespace, name, this.#agents.get(name)?.oauth?.perUser && user]);
  }

  async #look(name: string, settings: AgentSettings, client: HttpClient, bearer?: Bearer): Promise<KnownAgent> {
    const source = `The agent "${name}"`;
    const definedAt = `a2a_agents.${name} in belay.yaml`;
    const { url, headers } = httpAddress(settings, source, definedAt);
    const line = {
      source,
      definedAt,
      unsentStatuses: settings.unsentStatuses,
      client,
      bearer,
      resultBytes: this.#resultBytes,
      headers: () => Promise.resolve(new Headers(headers)),
    };
    const signal = AbortSignal.timeout(CARD_TIMEOUT_MS);
    for (const place of cardUrls(url)) {
      const { status, body } = await agentFetch(line, { url: new URL(place), version: '1.0' }, signal);
      if (status >= 300 || !isJsonObject(body)) continue;
      const card = readCard(body, place.replace(/\.well-known\/[^/]*$/, ''));
      return { ...line, settings, origin: url.origin, card };
    }
    const message = `${source} has no card at ${url.origin}${CARD_PATHS[0]}${url.pathname === '/' ? '' : ', nor at or under its url'}. Check its url under a2a_agents.`;
    throw new FailureError({ kind: 'refused', code: 'bad_agent_card', message });
  }
}

/**
 * The addresses to try for the agent's card. The configured url may be that of the card, of the agent's base, or of its
 * endpoint.
 */
export function cardUrls(url: URL): Set<string> {
  if (url.pathname.endsWith('.json')) return new Set([url.href]);
  const bases = [url.origin + url.pathname.replace(/\/+$/, ''), url.origin];
  return new Set(bases.flatMap((base) => CARD_PATHS.map((path) => base + path)));
}
