import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOutcome } from '@belay/engine';
import {
  admits,
  type PreparedCall,
  type ServerSettings,
  type ServerTools,
  type ToolDescription,
  type Unprepared,
} from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { asUnprepared, FailureError, failureIn, STOPPED } from '../failure.ts';
import type { Offer, ToolServer } from '../tools/tool-server.ts';
import { unknownTool } from '../tools/unknown-names.ts';
import type { Approach } from './connect.ts';
import type { Connection } from './connection.ts';
import { connectionLost } from './connection-lost.ts';
import { listTools } from './list-tools.ts';
import type { ServerContext } from './server-context.ts';
import { prepareToolCall } from './tool-call.ts';

/** One reading of a connection's tool list. */
interface Catalogue {
  readonly kind: 'catalogue';
  readonly connection: Connection;
  readonly toolsVersion: number;
  /** When the list was asked for, by `performance.now()`. */
  readonly askedAt: number;
  readonly expiresAt: number;
  readonly tools: readonly ToolDescription[];
  readonly calls: ReadonlyMap<string, PreparedCall>;
}

/** What worked before. All the connections to one server share it. */
export interface ServerMemory {
  approach?: Approach | undefined;
}

/** A list that is not known to have changed is read again no more often than this. */
const REREAD_MS = 250;
/**
 * Servers give a `ttlMs` of 0 by default, which would cost a list for each call. No annotation is trusted for even this
 * long: before a call is repeated, the list is always read again.
 */
const SHORTEST_TTL_MS = 1000;

/** One connection to an MCP server, and its tool list. It is opened when needed and, unless it is a run's own, replaced when lost. */
export class McpServer {
  readonly #settings: ServerSettings;
  readonly #context: ServerContext;
  readonly #stop = new AbortController();
  /** The current one, those of single calls, and retired ones that still have calls in flight. */
  readonly #connections = new Set<Connection>();
  readonly #opening = new Set<Promise<unknown>>();
  readonly #memory: ServerMemory;
  #connection: Connection | undefined;
  #catalogue: Catalogue | undefined;
  #reading: Promise<Catalogue | Unprepared> | undefined;

  constructor(settings: ServerSettings, context: ServerContext, memory: ServerMemory = {}) {
    this.#memory = memory;
    this.#settings = settings;
    this.#context = context;
  }

  prepare(tool: string, signal: AbortSignal): Promise<PreparedCall | Unprepared> {
    const call = this.#validCatalogue()?.calls.get(tool);
    if (call) return Promise.resolve(call);
    if (signal.aborted) return Promise.resolve(STOPPED);
    // Others may be waiting for the same attempt, so a caller that leaves does not end it.
    return new Promise((resolve) => {
      const leave = () => resolve(STOPPED);
      signal.addEventListener('abort', leave);
      void this.#find(tool).then((found) => {
        signal.removeEventListener('abort', leave);
        resolve(found);
      });
    });
  }

  /** Asks the server, so that `up` is true of it now. */
  async listTools(): Promise<ServerTools> {
    const read = await this.#read();
    return read.kind === 'catalogue' ? { status: 'up', tools: read.tools } : { status: 'down', message: read.message };
  }

  async offer(): Promise<Offer | Unprepared> {
    const read = this.#validCatalogue() ?? (await this.#read());
    return read.kind === 'catalogue' ? { kind: 'offer', tools: read.tools } : read;
  }

  async close(): Promise<void> {
    this.#stop.abort();
    const closeAll = () => Promise.all([...this.#connections].map((connection) => connection.close()));
    await Promise.all([closeAll(), this.#reading, ...this.#opening]);
    await closeAll();
  }

  #validCatalogue(): Catalogue | undefined {
    const known = this.#catalogue;
    if (!known?.connection.isUsable || known.toolsVersion !== known.connection.toolsVersion) return undefined;
    return performance.now() < known.expiresAt ? known : undefined;
  }

  /** A tool is unknown only by a list that was asked for after it was wanted: the step before may have added it. */
  async #find(tool: string): Promise<PreparedCall | Unprepared> {
    const wantedAt = performance.now();
    let read = await this.#read();
    if (read.kind === 'catalogue' && !read.calls.has(tool) && read.askedAt < wantedAt) read = await this.#read();
    if (read.kind !== 'catalogue') return read;
    return read.calls.get(tool) ?? unknownTool(this.#context.name, tool, [...read.calls.keys()]);
  }

  /** A reading that is under way may have been asked for too early. */
  async #reread(): Promise<readonly ToolDescription[] | Unprepared> {
    await this.#reading;
    const read = await this.#read();
    return read.kind === 'catalogue' ? read.tools : read;
  }

  #read(): Promise<Catalogue | Unprepared> {
    this.#reading ??= this.#readOrReconnect()
      .catch((error: unknown) => this.#unusable(error))
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
  }

  async #readOrReconnect(): Promise<Catalogue> {
    const pause = (this.#validCatalogue()?.askedAt ?? -REREAD_MS) + REREAD_MS - performance.now();
    if (pause > 0) await sleep(pause);
    const current = this.#connection;
    if (current?.isUsable) {
      try {
        return await this.#readFrom(current);
      } catch (error) {
        if (current.isUsable) throw error;
      }
    }
    return this.#readFrom(await this.#connect());
  }

  async #connect(): Promise<Connection> {
    if (this.#settings.perRun && this.#connection?.wasCalled)
      throw new FailureError(connectionLost(this.#context.name, this.#connection.whyUnusable));
    const known = this.#memory.approach;
    this.#memory.approach = undefined;
    const { connection, approach } = await this.#open(known, this.#stop.signal);
    this.#memory.approach = approach;
    this.#connection = connection;
    return connection;
  }

  async #open(known: Approach | undefined, stop: AbortSignal) {
    // The SDK is slow to load, and many commands never call a server.
    const { connect } = await import('./connect.ts');
    const opened = await connect(this.#settings.transport, known, this.#context, stop);
    const { connection } = opened;
    this.#connections.add(connection);
    void connection.closed.then(() => this.#connections.delete(connection));
    if (this.#stop.signal.aborted) connection.retire();
    return opened;
  }

  /** Opened only when the call is sent, because a prepared call may be dropped without a word. */
  async #alone(signal: AbortSignal, call: (connection: Connection) => Promise<CallOutcome>): Promise<CallOutcome> {
    const opening = this.#open(this.#memory.approach, AbortSignal.any([signal, this.#stop.signal])).catch(
      (error: unknown) => (signal.aborted ? STOPPED : this.#unusable(error)),
    );
    this.#opening.add(opening);
    const opened = await opening;
    this.#opening.delete(opening);
    return 'connection' in opened ? call(opened.connection).finally(() => opened.connection.retire()) : opened;
  }

  #unusable(error: unknown): Unprepared {
    const message = `The server "${this.#context.name}" cannot be used: ${messageOf(error)}`;
    return asUnprepared(failureIn(error) ?? { kind: 'not_sent', message });
  }

  async #readFrom(connection: Connection): Promise<Catalogue> {
    await connection.followToolChanges();
    const { toolsVersion } = connection;
    const askedAt = performance.now();
    const { tools, ttlMs } = await listTools(connection, this.#context.name);
    const host = {
      connection,
      settings: this.#settings,
      context: this.#context,
      alone: this.#alone.bind(this),
      reread: () => this.#reread(),
    };
    const calls = new Map(tools.map((tool) => [tool.name, prepareToolCall(tool, host)]));
    const expiresAt = performance.now() + Math.max(ttlMs, SHORTEST_TTL_MS);
    this.#catalogue = { kind: 'catalogue', connection, toolsVersion, askedAt, expiresAt, tools, calls };
    return this.#catalogue;
  }
}

/** A configured server whose runs share a connection. Each namespace has its own, and so sees nothing of another's state. */
export function sharedServer(settings: ServerSettings, context: ServerContext): ToolServer {
  const memory: ServerMemory = {};
  const servers = new Map<string, McpServer>();
  let isClosed = false;
  const of = (namespace: string) => {
    const server = servers.get(namespace) ?? new McpServer(settings, context, memory);
    servers.set(namespace, server);
    if (isClosed) void server.close();
    return server;
  };
  return {
    admits: (namespace) => admits(settings, namespace),
    prepare: (tool, { namespace }, signal) => of(namespace).prepare(tool, signal),
    listTools: (namespace) => of(namespace).listTools(),
    offer: ({ namespace }) => of(namespace).offer(),
    async close() {
      isClosed = true;
      await Promise.all([...servers.values()].map((server) => server.close()));
    },
  };
}
