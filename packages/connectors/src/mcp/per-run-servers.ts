import {
  admits,
  type CallingRun,
  type ConnectionKey,
  type PreparedCall,
  type ServerSettings,
  type ServerTools,
  type Unprepared,
  userOf,
} from '@belay/runtime';
import { STOPPED } from '../failure.ts';
import { type Bearers, behalfOf, type OnBehalf } from '../oauth/bearer.ts';
import type { OfferedTools, ToolServer } from '../tools/tool-server.ts';
import { CallerConnections, type CallerOptions } from './callers/caller-connections.ts';
import { connectionLost, type HandshakeCache, McpServer } from './mcp-server.ts';
import type { ServerContext } from './server-context.ts';

/** The servers with `connection: per_run`, and the connections that this worker's runs and callers have to them. */
export class PerRunServers {
  readonly #mostRuns: number;
  /**
   * Keyed by the caller object, and not by the run's id. A run that leaves this worker and comes back gets a new
   * object, and so cannot find its old connections.
   */
  readonly #byRun = new Map<CallingRun, Map<string, McpServer>>();
  readonly #released = new WeakSet<CallingRun>();
  readonly #open = new Set<McpServer>();
  readonly #openers = new Map<string, (key: ConnectionKey) => McpServer>();
  readonly #callers: CallerConnections | undefined;
  #isClosed = false;

  constructor(mostRuns: number, callers?: CallerOptions) {
    this.#callers = callers && new CallerConnections(callers, mostRuns, (key) => this.#openFor(key));
    this.#mostRuns = mostRuns;
  }

  server(settings: ServerSettings, context: ServerContext, bearers: Bearers): ToolServer {
    const handshakeCache: HandshakeCache = {};
    const open = (behalf: OnBehalf) => {
      const server = new McpServer(settings, { ...context, bearer: bearers(behalf) }, handshakeCache);
      this.#open.add(server);
      return server;
    };
    // A caller's connection that is stuck is replaced, since no end of a run would ever close it.
    this.#openers.set(
      context.name,
      ({ namespace, caller }) =>
        new McpServer(
          settings,
          {
            ...context,
            keepsRunState: false,
            owner: { namespace, caller },
            bearer: bearers({ namespace, user: caller }),
          },
          handshakeCache,
        ),
    );
    const callers = this.#callers;
    /** The listings under way, by whose token they use. */
    const listings = new Map<string, Promise<ServerTools>>();
    return {
      admits: (namespace) => admits(settings, namespace),
      prepare: async (tool, caller, signal): Promise<PreparedCall | Unprepared> => {
        const key = keyOfCaller(context.name, caller);
        if (key && callers) return callers.prepare(key, tool, caller.claimed?.planHash, signal);
        const own = this.#own(context.name, caller, open);
        return 'kind' in own ? own : own.prepare(tool, signal);
      },
      offer: async (caller): Promise<OfferedTools | Unprepared> => {
        const key = keyOfCaller(context.name, caller);
        if (key && callers) return callers.offer(key);
        const own = this.#own(context.name, caller, open);
        return 'kind' in own ? own : own.offer();
      },
      content: callers && ((request) => callers.content(request)),
      listTools: (namespace, _wanted, user) => {
        const key = JSON.stringify(bearers({ namespace, user })?.key ?? null);
        const listing =
          listings.get(key) ??
          this.#listOnOwnConnection(() => open({ namespace, user })).finally(() => listings.delete(key));
        listings.set(key, listing);
        return listing;
      },
      close: async () => undefined,
    };
  }

  async release(caller: CallingRun): Promise<void> {
    this.#released.add(caller);
    const servers = this.#byRun.get(caller);
    if (!servers) return;
    await Promise.all([...servers.values()].map((server) => this.#close(server)));
    this.#byRun.delete(caller);
  }

  async drain(ms: number): Promise<void> {
    await this.#callers?.drain(ms);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#callers?.close(), ...[...this.#open].map((server) => this.#close(server))]);
  }

  #openFor(key: ConnectionKey): McpServer {
    const open = this.#openers.get(key.server);
    if (!open) throw new Error('the worker that held it has other settings for that server');
    return open(key);
  }

  #own(name: string, caller: CallingRun, open: (behalf: OnBehalf) => McpServer): McpServer | Unprepared {
    if (this.#isClosed || this.#released.has(caller)) return STOPPED;
    const why = caller.connections?.whyLost(name);
    if (why !== undefined) return connectionLost(name, why);
    if (!this.#byRun.has(caller) && this.#byRun.size >= this.#mostRuns) {
      const message = `The server "${name}" needs a connection for each run, and this worker already holds those of ${this.#mostRuns} (worker.max_connected_runs). End some of those runs, or raise it.`;
      return { kind: 'not_sent', message };
    }
    const servers = this.#byRun.get(caller) ?? new Map<string, McpServer>();
    const server = servers.get(name) ?? open(behalfOf(caller));
    this.#byRun.set(caller, servers.set(name, server));
    return server;
  }

  /** Lists the tools on a new connection that no run uses, and then closes it. */
  async #listOnOwnConnection(open: () => McpServer): Promise<ServerTools> {
    if (this.#isClosed) return { status: 'down', message: 'Belay is shutting down.' };
    const server = open();
    const listed = await server.listTools();
    void this.#close(server);
    return listed;
  }

  async #close(server: McpServer): Promise<void> {
    await server.close();
    this.#open.delete(server);
  }
}

/** Undefined unless the run goes over its caller's connections. */
function keyOfCaller(server: string, { namespace, plan, claimed }: CallingRun): ConnectionKey | undefined {
  if (!plan.callerConnections || !claimed) return undefined;
  return { namespace, server, caller: userOf(claimed) };
}
