import type { LookupFunction } from 'node:net';
import type { CallingRun, PreparedCall, ServerTransport, Unprepared } from '@belay/runtime';
import type { InlineServer } from '@belay/workflow-model';
import { STOPPED } from '../failure.ts';
import { McpServer } from '../mcp/mcp-server.ts';
import type { ServerContext } from '../mcp/server-context.ts';
import type { OfferedTools } from '../tools/tool-server.ts';
import { hostGuard } from './host-guard.ts';
import { resolveServer, type WorkerEnvironment } from './resolve-server.ts';

export interface InlineOptions extends WorkerEnvironment {
  /** How long a connection to a server that a workflow defines stays open unused. */
  readonly idleMs?: number;
  /** Resolves the names of such servers for workflows that are not trusted, in place of the system's resolver. */
  readonly lookup?: LookupFunction;
}

type Shared = Pick<ServerContext, 'version' | 'resultBytes' | 'logger' | 'groups' | 'intake'>;

interface Entry {
  readonly key: string;
  readonly server: McpServer;
  users: number;
  idleTimer?: NodeJS.Timeout;
}

const IDLE_MS = 5 * 60_000;

/** The connections to servers that workflows define. */
export class InlineServers {
  readonly #options: InlineOptions;
  readonly #shared: Shared;
  readonly #entries = new Map<string, Entry>();
  readonly #closing = new Set<Promise<void>>();
  #isClosed = false;

  constructor(options: InlineOptions, shared: Shared) {
    this.#options = options;
    this.#shared = shared;
  }

  async prepare(
    definition: InlineServer,
    tool: string,
    caller: CallingRun,
    signal: AbortSignal,
  ): Promise<PreparedCall | Unprepared> {
    const entry = this.#reach(definition, caller);
    if ('kind' in entry) return entry;
    const call = await this.#using(entry, () => entry.server.prepare(tool, signal));
    if (call.kind !== 'prepared') return call;
    return { ...call, send: (request) => this.#using(entry, () => call.send(request)) };
  }

  async offer(definition: InlineServer, caller: CallingRun): Promise<OfferedTools | Unprepared> {
    const entry = this.#reach(definition, caller);
    return 'kind' in entry ? entry : this.#using(entry, () => entry.server.offer());
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const entry of this.#entries.values()) this.#drop(entry);
    await Promise.all(this.#closing);
  }

  #reach(definition: InlineServer, caller: CallingRun): Entry | Unprepared {
    if (this.#isClosed) return STOPPED;
    const transport = resolveServer(definition, caller.plan.trusted === true, this.#options);
    return transport.kind === 'refused' ? transport : this.#entryFor(definition.name, transport, caller);
  }

  #entryFor(name: string, transport: ServerTransport, { namespace, plan }: CallingRun): Entry {
    // Trust is part of the key, so that an untrusted workflow cannot use a trusted one's connection, which the host
    // guard never checked.
    const key = JSON.stringify([namespace, plan.trusted === true, name, transport]);
    const known = this.#entries.get(key);
    if (known) return known;
    const { allow, lookup } = this.#options;
    const context: ServerContext = {
      ...this.#shared,
      name,
      definedAt: `mcp_servers.${name} in the workflow`,
      ...(!plan.trusted && { guard: hostGuard(name, allow.hosts, lookup) }),
    };
    const server = new McpServer({ transport, trustAnnotations: false, tools: new Map() }, context);
    const entry = { key, server, users: 0 };
    this.#entries.set(key, entry);
    return entry;
  }

  async #using<T>(entry: Entry, work: () => Promise<T>): Promise<T> {
    entry.users++;
    clearTimeout(entry.idleTimer);
    try {
      return await work();
    } finally {
      if (--entry.users === 0 && this.#entries.get(entry.key) === entry) {
        entry.idleTimer = setTimeout(() => this.#drop(entry), this.#options.idleMs ?? IDLE_MS).unref();
      }
    }
  }

  #drop(entry: Entry): void {
    clearTimeout(entry.idleTimer);
    this.#entries.delete(entry.key);
    const closing = entry.server.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
  }
}
