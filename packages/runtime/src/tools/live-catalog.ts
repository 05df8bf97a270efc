import { findReconcileRule, isAnnotatedSafe, policyWith } from '@belay/engine';
import type { CallTarget, CatalogServer, Diagnostic, Plan, ServiceBindings, ToolCatalog } from '@belay/workflow-model';
import type { KnownServers } from '@belay/workflow-model/lock';
import { admits } from '../access/principal.ts';
import {
  type AgentSettings,
  agentsFor,
  type ServerSettings,
  type ServiceSettings,
} from '../ports/operator-settings.ts';
import {
  BUILT_IN_SERVERS,
  type ListChange,
  SERVER_LISTS,
  type ServerTools,
  type ToolDirectory,
} from '../ports/tools.ts';
import { adviseOnCrashes } from './crash-advice.ts';
import { hidesOwnServer, takesAnyMethod } from './http-services.ts';

/** A list older than this is still used, and asked for again in the background. */
const FRESH_MS = 5000;

/** An HTTP service has a list for each set of methods that workflows use, so the cache needs a bound. */
const MOST_LISTS = 1000;

/**
 * How long to wait for a server's tool list when a request can do without it, so that a hanging server does not hold
 * the request up.
 */
export const BRIEF_WAIT_MS = 3000;

export interface ListingOptions {
  /** Ask the server again, rather than use a cached list. */
  readonly fresh: boolean;
  readonly waitMs: number;
  /** The tools whose schemas are needed, as `toolsWanted` gives them. By default, all. */
  readonly wanted?: readonly string[] | undefined;
  /** Whose token a `per_user` server is asked with, as `userOf` gives it. */
  readonly user?: string | undefined;
}

/** A server that has not answered yet is `pending`. */
type Listing = ServerTools | { readonly status: 'pending'; readonly message: string };

interface PendingList {
  readonly answer: Promise<ServerTools>;
  readonly askedAt: number;
  /** Someone has gone on without it. */
  wasMissed?: boolean;
}

/** The servers that a namespace may use, and their tools as last seen. */
export class LiveCatalog {
  readonly #directory: ToolDirectory;
  readonly #configured: Configured;
  readonly #known = new Map<string, { listing: ServerTools; at: number; isOutdated?: boolean }>();
  readonly #listeners = new Set<(change: ListChange) => void>();
  readonly #pendingLists = new Map<string, PendingList>();

  constructor(directory: ToolDirectory, configured: Configured) {
    this.#directory = directory;
    this.#configured = configured;
  }

  /** Hears of the changes that servers announce, and of each server that is found to have gone down or come back. */
  onListChanged(listener: (change: ListChange) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Drops what the change outdates, so that a listener which asks at once gets the new list. */
  noteChange(change: ListChange): void {
    if (change.list === 'tools') {
      const key = keyOf(change.namespace, change.server, undefined, change.caller);
      const known = this.#known.get(key);
      if (known) known.isOutdated = true;
      this.#pendingLists.delete(key);
    }
    for (const listener of this.#listeners) listener(change);
  }

  /** Undefined if the MCP server has not answered for this namespace yet. */
  lastStatus(namespace: string, server: string): ServerTools['status'] | undefined {
    return this.#known.get(keyOf(namespace, server))?.listing.status;
  }

  known(namespace: string): KnownServers {
    return knownServersOf(this.#configured, BUILT_IN_SERVERS, namespace);
  }

  agents(namespace: string): string[] {
    return [...agentsFor(this.#configured.agents, namespace).keys()];
  }

  /** Which of a plan's calls would need a person after a crash. */
  advise(namespace: string, plan: Plan, catalog: ToolCatalog): Diagnostic[] {
    const { servers, services, agents } = this.#configured;
    const settings = { servers, services, agents: agentsFor(agents, namespace) };
    return adviseOnCrashes(plan, { settings, catalog, builtIn: BUILT_IN_SERVERS, isLive: true });
  }

  isConfigured(server: string): boolean {
    return hidesOwnServer(this.#configured.servers.get(server));
  }

  /** The services that the namespace may use, each with the MCP server behind it, if there is one. */
  services(namespace: string): ServiceBindings {
    return this.known(namespace).services;
  }

  serverNames(namespace: string): readonly string[] {
    return this.known(namespace).servers;
  }

  /** Only the servers in `used` are asked, so checking a workflow starts no server that it does not call. */
  async catalog(
    namespace: string,
    used: readonly string[],
    optionsFor: (server: string) => ListingOptions,
  ): Promise<ToolCatalog> {
    const entries = this.serverNames(namespace).map(async (name): Promise<[string, CatalogServer]> => {
      if (!used.includes(name)) return [name, { status: 'unchecked' }];
      return [name, await this.server(namespace, name, optionsFor(name))];
    });
    return new Map(await Promise.all(entries));
  }

  /** Whether a missing consent is why a server cannot be used. One without OAuth is not asked. */
  async lacksConsent(namespace: string, name: string, user: ListingOptions['user']): Promise<boolean> {
    if (!this.#configured.servers.get(name)?.oauth) return false;
    return 'lacksConsent' in (await this.server(namespace, name, { fresh: true, waitMs: BRIEF_WAIT_MS, user }));
  }

  async server(
    namespace: string,
    name: string,
    listingOptions: ListingOptions,
  ): Promise<CatalogServer & { readonly lacksConsent?: true }> {
    const listing = await this.tools(namespace, name, listingOptions);
    if (listing.status === 'down' && listing.consent)
      return { status: 'down', message: listing.message, lacksConsent: true };
    if (listing.status !== 'up') return { status: 'down', message: listing.message };
    const known = this.known(namespace);
    const supplied = (tool: string) => known.suppliedArguments(name, tool);
    return {
      ...listing,
      tools: listing.tools.map((tool) => ({
        ...tool,
        suppliedArguments: supplied(tool.name),
        isRepeatable: known.isRepeatable?.(name, tool),
      })),
    };
  }

  /**
   * Concurrent callers share one request to the server. `waitMs` counts from when that was sent, so a hanging server
   * does not delay each caller anew.
   */
  async tools(namespace: string, server: string, options: ListingOptions): Promise<Listing> {
    const { fresh, waitMs } = options;
    // An MCP server lists all its tools at once, so all callers share its list.
    const wanted = this.#configured.servers.get(server)?.transport.kind === 'rest' ? options.wanted : undefined;
    const user = this.#configured.servers.get(server)?.oauth?.perUser ? options.user : undefined;
    const key = keyOf(namespace, server, wanted, user);
    const last = this.#known.get(key);
    // A consent may have been given since, and finding out contacts no server.
    const known = fresh || last?.isOutdated || last?.listing.consent ? undefined : last;
    if (known && performance.now() - known.at < FRESH_MS) return known.listing;
    const pending = this.#pendingLists.get(key) ?? this.#ask(key, namespace, server, wanted, user);
    const { answer, askedAt } = pending;
    if (known) return known.listing;
    if (waitMs === Number.POSITIVE_INFINITY) return answer;
    const message = `The server "${server}" has not listed its tools yet. It may still be starting.`;
    const { promise: late, resolve } = Promise.withResolvers<Listing>();
    const giveUp = () => {
      pending.wasMissed = true;
      resolve({ status: 'pending', message });
    };
    const timer = setTimeout(giveUp, Math.max(askedAt + waitMs - performance.now(), 0));
    return Promise.race([answer, late]).finally(() => clearTimeout(timer));
  }

  #ask(key: string, namespace: string, server: string, wanted: ListingOptions['wanted'], user?: string): PendingList {
    const answer = this.#directory.listTools(server, namespace, wanted, user).then((listing) => {
      const isOutdated = this.#pendingLists.get(key) !== pending;
      const before = this.#known.get(key);
      // A list that was asked for before a change must not replace one that was asked for after it.
      if (isOutdated && before && !before.isOutdated) return listing;
      if (this.#known.size >= MOST_LISTS && !this.#known.has(key)) this.#known.clear();
      this.#known.set(key, { listing, at: performance.now(), isOutdated });
      if (!isOutdated) this.#pendingLists.delete(key);
      // A server that is always slow is announced once, or its listeners would ask again for ever.
      const wasLeftOut = pending.wasMissed && (!before || before.isOutdated);
      const shown = wasLeftOut ? 'down' : (before?.listing ?? listing).status;
      if (shown !== listing.status)
        for (const list of SERVER_LISTS)
          for (const listener of this.#listeners)
            listener({ namespace, server, list, ...(user !== undefined && { caller: user }) });
      return listing;
    });
    const pending: PendingList = { answer, askedAt: performance.now() };
    this.#pendingLists.set(key, pending);
    return pending;
  }
}

function keyOf(namespace: string, server: string, wanted?: readonly string[], user?: string): string {
  return JSON.stringify([namespace, server, wanted, user]);
}

export interface Configured {
  readonly agents: ReadonlyMap<string, AgentSettings>;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

/** The servers and services that a namespace may use. Without a namespace, all of them. */
export function knownServersOf(configured: Configured, builtIn: readonly string[], namespace?: string): KnownServers {
  const { servers, services } = configured;
  const isUsable = (entry = {}) => namespace === undefined || admits(entry, namespace);
  const usable = [...services].filter(([, service]) => isUsable(service));
  const bindingOf = (name: string, service: ServiceSettings) => {
    if (service.kind !== 'mcp') return {};
    return takesAnyMethod(servers.get(service.server))
      ? { isOpenServer: service.server === name }
      : { server: service.server };
  };
  const ruleOf = (target: CallTarget) => findReconcileRule(configured, target);
  const probeNames = () =>
    [
      ...[...servers.values()].flatMap(({ tools }) => [...tools.values()]),
      ...[...services.values()].flatMap(({ methods }) => [...methods.values()]),
      ...configured.agents.values(),
    ].flatMap(({ reconcile }) => reconcile?.tool ?? []);
  const settingsOf = (server: string, tool: string) => {
    const bound = [...services.values()].filter((service) => service.kind === 'mcp' && service.server === server);
    return [servers.get(server)?.tools, ...bound.map(({ methods }) => methods)].flatMap(
      (byTool) => byTool?.get(tool) ?? [],
    );
  };
  return {
    servers: [...new Set([...servers.keys(), ...builtIn])].filter((name) => isUsable(servers.get(name))),
    services: Object.assign(new Map(usable.map(([name, service]) => [name, bindingOf(name, service)])), {
      ruleOf,
      probeNames,
    }),
    isConfigured: (server) => hidesOwnServer(servers.get(server)),
    suppliedArguments: (server, tool) => settingsOf(server, tool).flatMap((rules) => rules.idempotencyArgument ?? []),
    isRepeatable(server, { name, annotations }) {
      const entry = servers.get(server);
      // Under any one of its names, the tool may be repeatable.
      const stated = settingsOf(server, name).flatMap((rules) => policyWith({}, rules).repeatable ?? []);
      if (stated.length > 0) return stated.includes(true);
      return entry && isAnnotatedSafe(annotations, entry.trustAnnotations);
    },
  };
}
