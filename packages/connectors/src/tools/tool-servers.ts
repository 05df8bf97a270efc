import {
  type AccessTokens,
  AGENT,
  type CallingRun,
  type ContentReply,
  type ContentRequest,
  FILE_TOOLS,
  hidesOwnServer,
  isPooled,
  type ListChange,
  type Logger,
  type PreparedCall,
  poolOf,
  type ServerSettings,
  type ServerTools,
  type ToolDirectory,
  type Unprepared,
} from '@belay/runtime';
import type { InlineServer } from '@belay/workflow-model';
import type { Deadlines } from '../deadlines.ts';
import { createFileTools } from '../file-tools/file-tools.ts';
import { type InlineOptions, InlineServers } from '../inline/inline-servers.ts';
import { resolveServer } from '../inline/resolve-server.ts';
import type { Intake } from '../intake.ts';
import type { CallerOptions } from '../mcp/callers/caller-connections.ts';
import { sharedServer } from '../mcp/mcp-server.ts';
import { PerRunServers } from '../mcp/per-run-servers.ts';
import { perUserServer } from '../mcp/per-user-server.ts';
import { ProcessGroups } from '../mcp/stdio/process-groups.ts';
import { bearersOf } from '../oauth/bearer.ts';
import { RestServer } from '../rest/rest-server.ts';
import { pooledServer } from './pooled-server.ts';
import type { OfferedTools, ToolServer } from './tool-server.ts';
import { unknownServer } from './unknown-names.ts';

export interface ToolServerOptions extends InlineOptions {
  readonly servers: ReadonlyMap<string, ServerSettings>;
  /** The default namespace's folder for `file_tools` and searches. */
  readonly workspace: string;
  /** The size limit for one call's result, in bytes. */
  readonly resultBytes: number;
  /** How many runs may have connections of their own at once. So may as many callers, and users of a server. */
  readonly connectedRuns: number;
  /** Without it, callers have no connections of their own. */
  readonly callers?: CallerOptions;
  /** Without it, servers that have `oauth` cannot be reached. */
  readonly tokens?: AccessTokens | undefined;
  readonly onListChanged?: (change: ListChange) => void;
  /**
   * `served` names the pools whose servers this process may reach, and `others` lists the tools of the other pools'
   * servers. By default it may reach all.
   */
  readonly pools?: { readonly served: readonly string[]; readonly others: ToolDirectory };
  /** Belay's version, which is sent to servers in the handshake. */
  readonly version: string;
  readonly logger: Logger;
  readonly intake: Intake;
}

interface Target {
  readonly server: string;
  readonly tool: string;
}

/** Every server by name. A configured one comes first, then the workflow's own, then a built-in one. */
export class ToolServers {
  readonly #options: ToolServerOptions;
  readonly #groups: ProcessGroups;
  readonly #servers: Map<string, ToolServer>;
  readonly #inline: InlineServers;
  readonly #perRun: PerRunServers;

  constructor(options: ToolServerOptions, agent: ToolServer, deadlines: Deadlines) {
    const { workspace, version, resultBytes, logger, intake } = options;
    this.#options = options;
    this.#groups = new ProcessGroups(logger);
    const shared = { version, resultBytes, logger, intake, groups: this.#groups };
    this.#inline = new InlineServers(options, shared);
    this.#perRun = new PerRunServers(options.connectedRuns, options.callers);
    this.#servers = new Map([
      [FILE_TOOLS, createFileTools(workspace, resultBytes, intake)],
      [AGENT, agent],
    ]);
    for (const [name, settings] of options.servers) {
      const { unsentStatuses, perRun: keepsRunState } = settings;
      const context = {
        ...shared,
        name,
        definedAt: settings.isImported
          ? `the server "${name}" in the file that belay.yaml imports`
          : `mcp_servers.${name} in belay.yaml`,
        unsentStatuses,
        keepsRunState,
        onListChanged: options.onListChanged,
      };
      const { transport } = settings;
      const { oauth } = settings;
      const bearers = bearersOf(options.tokens, name, { oauth, url: 'url' in transport ? transport.url : '' });
      const mcpServer = () => {
        if (settings.perRun) return this.#perRun.server(settings, context, bearers);
        if (!oauth?.perUser) return sharedServer(settings, context, bearers);
        return perUserServer(settings, context, bearers, {
          most: options.connectedRuns,
          idleMs: options.callers?.idleMs,
        });
      };
      const direct =
        transport.kind === 'rest'
          ? new RestServer({ ...settings, transport }, { ...options, deadlines, bearers })
          : mcpServer();
      const elsewhere = options.pools?.served.includes(poolOf(settings)) ? undefined : options.pools?.others;
      this.#servers.set(name, isPooled(settings) ? pooledServer(name, settings, direct, elsewhere) : direct);
    }
  }

  missingSetup(caller: CallingRun): { readonly code: string; readonly message: string } | undefined {
    for (const definition of this.#definedBy(caller)) {
      const resolved = resolveServer(definition, caller.plan.trusted === true, this.#options);
      if (resolved.kind === 'refused') return { code: resolved.code, message: resolved.message };
    }
    return undefined;
  }

  prepare(target: Target, caller: CallingRun, signal: AbortSignal): Promise<PreparedCall | Unprepared> {
    const definition = this.#definedBy(caller).find(({ name }) => name === target.server);
    if (definition) return this.#inline.prepare(definition, target.tool, caller, signal);
    return this.prepareConfigured(target, caller, signal);
  }

  /** As `prepare`, but ignores the servers that the workflow itself defines. */
  prepareConfigured(target: Target, caller: CallingRun, signal: AbortSignal): Promise<PreparedCall | Unprepared> {
    const server = this.#servers.get(target.server);
    if (server?.admits(caller.namespace)) return server.prepare(target.tool, caller, signal);
    return Promise.resolve(unknownServer(target.server, caller.namespace, this.namesFor(caller)));
  }

  async offer(name: string, caller: CallingRun, wanted?: readonly string[]): Promise<OfferedTools | Unprepared> {
    const definition = this.#definedBy(caller).find((defined) => defined.name === name);
    if (definition) return this.#inline.offer(definition, caller);
    const server = this.#servers.get(name);
    return server?.admits(caller.namespace)
      ? server.offer(caller, this.#options.servers.get(name)?.transport.kind === 'rest' ? wanted : undefined)
      : unknownServer(name, caller.namespace, this.namesFor(caller));
  }

  namesFor(caller: CallingRun): string[] {
    return [...new Set([...this.#visibleTo(caller.namespace), ...this.#definedBy(caller).map(({ name }) => name)])];
  }

  async listTools(name: string, namespace: string, wanted?: readonly string[], user?: string): Promise<ServerTools> {
    const server = this.#servers.get(name);
    if (server?.admits(namespace)) return server.listTools(namespace, wanted, user);
    return { status: 'down', message: unknownServer(name, namespace, this.#visibleTo(namespace)).message };
  }

  async requestContent(request: ContentRequest): Promise<ContentReply> {
    const { server: name, namespace } = request;
    const server = this.#servers.get(name);
    if (server?.content && server.admits(namespace)) return server.content(request);
    return { status: 'down', message: unknownServer(name, namespace, this.#visibleTo(namespace)).message };
  }

  drain(ms: number): Promise<void> {
    return this.#perRun.drain(ms);
  }

  async routesOf(name: string) {
    const server = this.#servers.get(name);
    return server instanceof RestServer ? server.routes() : undefined;
  }

  release(caller: CallingRun): Promise<void> {
    return this.#perRun.release(caller);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#servers.values(), this.#inline, this.#perRun].map((server) => server.close()));
    await this.#groups.close();
  }

  /** A server that is kept from a namespace looks like one that does not exist. */
  #visibleTo(namespace: string): string[] {
    return [...this.#servers].filter(([, server]) => server.admits(namespace)).map(([name]) => name);
  }

  #definedBy({ plan }: CallingRun): readonly InlineServer[] {
    return plan.servers?.filter(({ name }) => !hidesOwnServer(this.#options.servers.get(name))) ?? [];
  }
}
