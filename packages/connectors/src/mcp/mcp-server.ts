import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOutcome } from '@belay/engine';
import {
  admits,
  type ContentReply,
  type ContentRequest,
  type PreparedCall,
  SERVER_LISTS,
  type ServerSettings,
  type ServerTools,
  type ToolDescription,
  type Unprepared,
} from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { asUnprepared, FailureError, failureIn, STOPPED } from '../failure.ts';
import type { Bearers } from '../oauth/bearer.ts';
import { downBy, type OfferedTools, type ToolServer } from '../tools/tool-server.ts';
import { unknownTool } from '../tools/unknown-names.ts';
import type { Handshake } from './connect.ts';
import type { Connection } from './connection.ts';
import { requestContent } from './content.ts';
import { listTools } from './list-tools.ts';
import { announceChange, type ServerContext } from './server-context.ts';
import { prepareToolCall } from './tool-call.ts';

/** A connection's tool list as it was last fetched, with a prepared call for each tool. */
interface CachedTools {
  readonly kind: 'cached';
  readonly connection: Connection;
  readonly toolsVersion: number;
  /** That of the OAuth grant, since another consent may bring other tools. */
  readonly generation: number | undefined;
  /** When the list was asked for, by `performance.now()`. */
  readonly askedAt: number;
  readonly expiresAt: number;
  readonly tools: readonly ToolDescription[];
  readonly calls: ReadonlyMap<string, PreparedCall>;
}

/** The handshake that last worked. All the connections to one server share it. */
export interface HandshakeCache {
  handshake?: Handshake | undefined;
}

/** A list that is not known to have changed is read again no more often than this. */
const REREAD_MS = 250;
/**
 * A tool list is cached for at least this long. Servers give a `ttlMs` of 0 by default, which would mean fetching the
 * list for every call. This cannot make a repeat unsafe: before an annotation lets a call be repeated, the list is
 * always fetched again.
 */
const SHORTEST_TTL_MS = 1000;

/** One connection to an MCP server, and its tool list. It is opened when needed and, unless it is a run's own, replaced when lost. */
export class McpServer {
  readonly #settings: ServerSettings;
  readonly #context: ServerContext;
  readonly #stop = new AbortController();
  /**
   * Every open connection: the current one, those opened for a single call, and replaced ones that still have calls in
   * flight.
   */
  readonly #connections = new Set<Connection>();
  readonly #opening = new Set<Promise<unknown>>();
  readonly #handshakeCache: HandshakeCache;
  #connection: Connection | undefined;
  #cached: CachedTools | undefined;
  #reading: Promise<CachedTools | Unprepared> | undefined;

  constructor(settings: ServerSettings, context: ServerContext, handshakeCache: HandshakeCache = {}) {
    this.#handshakeCache = handshakeCache;
    this.#settings = settings;
    this.#context = context;
  }

  get wasCalled(): boolean {
    return this.#connection?.wasCalled === true;
  }

  get hasOAuth(): boolean {
    return this.#context.bearer !== undefined;
  }

  /** Whether its connection has ended with state that a new one would lack. */
  get isLost(): boolean {
    return this.#settings.perRun === true && this.#connection?.wasCalled === true && !this.#connection.isUsable;
  }

  /** Since the request has no effect, it is made once more if its connection turns out to have ended. */
  async content(request: ContentRequest, mayRepeat = true): Promise<ContentReply> {
    const read = (await this.#authorize()) ?? this.#validCache() ?? (await this.#read());
    if (read.kind !== 'cached') return downBy(read);
    if (request.method === 'tools/list')
      return { status: 'answered', result: JSON.parse(JSON.stringify({ tools: read.tools })) };
    const reply = await requestContent(read.connection, this.#context, request);
    return reply.status === 'down' && mayRepeat && !read.connection.isUsable ? this.content(request, false) : reply;
  }

  prepare(tool: string, signal: AbortSignal): Promise<PreparedCall | Unprepared> {
    const call = this.hasOAuth ? undefined : this.#validCache()?.calls.get(tool);
    if (call) return Promise.resolve(call);
    if (signal.aborted) return Promise.resolve(STOPPED);
    // Other calls may be waiting for the same connection attempt, so an abort ends only this call's wait.
    return new Promise((resolve) => {
      const leave = () => resolve(STOPPED);
      signal.addEventListener('abort', leave);
      void this.#find(tool).then((found) => {
        signal.removeEventListener('abort', leave);
        resolve(found);
      });
    });
  }

  /** Always asks the server, and not the cache, so that the status is current. */
  async listTools(): Promise<ServerTools> {
    const read = (await this.#authorize()) ?? (await this.#read());
    if (read.kind !== 'cached') return downBy(read);
    const { instructions } = read.connection;
    return { status: 'up', tools: read.tools, ...(instructions && { instructions }) };
  }

  async offer(): Promise<OfferedTools | Unprepared> {
    const read = (await this.#authorize()) ?? this.#validCache() ?? (await this.#read());
    return read.kind === 'cached' ? { kind: 'offer', tools: read.tools } : read;
  }

  async close(): Promise<void> {
    this.#stop.abort();
    const closeAll = () => Promise.all([...this.#connections].map((connection) => connection.close()));
    await Promise.all([closeAll(), this.#reading, ...this.#opening]);
    await closeAll();
  }

  /** Gives undefined if there is a token, or if none is needed. */
  async #authorize(): Promise<Unprepared | undefined> {
    const { bearer } = this.#context;
    const lacking = await bearer?.prepare();
    // A session and its streams were the account's. One that keeps state is left to the server to end.
    if (bearer?.isLoggedOut && !this.#settings.perRun) this.#connection?.retire();
    return lacking;
  }

  #validCache(): CachedTools | undefined {
    const known = this.#cached;
    if (!known?.connection.isUsable || known.connection.isSuspect) return undefined;
    if (known.toolsVersion !== known.connection.toolsVersion) return undefined;
    if (known.generation !== this.#context.bearer?.generation) return undefined;
    return performance.now() < known.expiresAt ? known : undefined;
  }

  /**
   * Reports a tool as unknown only if it is missing from a list that was requested after this call began, because the
   * previous step may have added the tool.
   */
  async #find(tool: string): Promise<PreparedCall | Unprepared> {
    const wantedAt = performance.now();
    const known = this.hasOAuth && ((await this.#authorize()) ?? this.#validCache()?.calls.get(tool));
    if (known) return known;
    let read = await this.#read();
    if (read.kind === 'cached' && !read.calls.has(tool) && read.askedAt < wantedAt) read = await this.#read();
    if (read.kind !== 'cached') return read;
    return read.calls.get(tool) ?? unknownTool(this.#context.name, tool, [...read.calls.keys()]);
  }

  /**
   * Fetches the list anew. A fetch that is already under way does not count, since it may have started before the list
   * changed.
   */
  async #reread(): Promise<readonly ToolDescription[] | Unprepared> {
    await this.#reading;
    const read = await this.#read();
    return read.kind === 'cached' ? read.tools : read;
  }

  #read(): Promise<CachedTools | Unprepared> {
    this.#reading ??= this.#readOrReconnect()
      .catch((error: unknown) => this.#unusable(error))
      .finally(() => {
        this.#reading = undefined;
      });
    return this.#reading;
  }

  async #readOrReconnect(): Promise<CachedTools> {
    const pause = (this.#validCache()?.askedAt ?? -REREAD_MS) + REREAD_MS - performance.now();
    if (pause > 0) await sleep(pause);
    const current = this.#connection;
    if (current?.isSuspect && !(await current.probe()) && current.isUsable) {
      const message = `The server "${this.#context.name}" is stuck: it does not answer, so the call was not sent.`;
      throw new FailureError({ kind: 'not_sent', message });
    }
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
    const known = this.#handshakeCache.handshake;
    this.#handshakeCache.handshake = undefined;
    const { connection, handshake } = await this.#open(known, this.#stop.signal, this.#context);
    this.#handshakeCache.handshake = handshake;
    // A server that has restarted may offer other things.
    if (this.#connection) for (const list of SERVER_LISTS) announceChange(this.#context, list);
    this.#connection = connection;
    return connection;
  }

  async #open(known: Handshake | undefined, stop: AbortSignal, context: ServerContext) {
    const { transport } = this.#settings;
    if (transport.kind === 'refused') throw new FailureError(transport);
    if (transport.kind === 'rest') throw new Error('An HTTP service does not speak MCP.');
    // The SDK is slow to load, and many commands never call a server.
    const { connect } = await import('./connect.ts');
    const opened = await connect(transport, known, context, stop);
    const { connection } = opened;
    this.#connections.add(connection);
    void connection.closed.then(() => this.#connections.delete(connection));
    if (this.#stop.signal.aborted) connection.retire();
    return opened;
  }

  /**
   * Makes one call on a connection of its own. That is opened only when the call is sent, because a prepared call may
   * never be sent, and nothing would then close it.
   */
  async #callOnOwnConnection(
    signal: AbortSignal,
    call: (connection: Connection) => Promise<CallOutcome>,
  ): Promise<CallOutcome> {
    const { owner: _, ...unowned } = this.#context;
    const opening = this.#open(
      this.#handshakeCache.handshake,
      AbortSignal.any([signal, this.#stop.signal]),
      unowned,
    ).catch((error: unknown) => (signal.aborted ? STOPPED : this.#unusable(error)));
    this.#opening.add(opening);
    const opened = await opening;
    this.#opening.delete(opening);
    return 'connection' in opened ? call(opened.connection).finally(() => opened.connection.retire()) : opened;
  }

  #unusable(error: unknown): Unprepared {
    const message = `The server "${this.#context.name}" cannot be used: ${messageOf(error)}`;
    return asUnprepared(failureIn(error) ?? { kind: 'not_sent', message });
  }

  async #readFrom(connection: Connection): Promise<CachedTools> {
    await connection.followChanges();
    const { toolsVersion } = connection;
    const generation = this.#context.bearer?.generation;
    const askedAt = performance.now();
    const { tools, taskTools, ttlMs } = await listTools(connection, this.#context);
    const host = {
      connection,
      taskTools,
      settings: this.#settings,
      context: this.#context,
      callOnOwnConnection: this.#callOnOwnConnection.bind(this),
      reread: () => this.#reread(),
    };
    const calls = new Map(tools.map((tool) => [tool.name, prepareToolCall(tool, host)]));
    const expiresAt = performance.now() + Math.max(ttlMs, SHORTEST_TTL_MS);
    this.#cached = { kind: 'cached', connection, toolsVersion, generation, askedAt, expiresAt, tools, calls };
    return this.#cached;
  }
}

/** A configured server whose runs share a connection. Each namespace has its own, and so sees nothing of another's state. */
export function sharedServer(settings: ServerSettings, context: ServerContext, bearers: Bearers): ToolServer {
  const handshakeCache: HandshakeCache = {};
  const servers = new Map<string, McpServer>();
  let isClosed = false;
  const of = (namespace: string) => {
    const server =
      servers.get(namespace) ??
      new McpServer(settings, { ...context, owner: { namespace }, bearer: bearers({ namespace }) }, handshakeCache);
    servers.set(namespace, server);
    if (isClosed) void server.close();
    return server;
  };
  return {
    admits: (namespace) => admits(settings, namespace),
    prepare: (tool, { namespace }, signal) => of(namespace).prepare(tool, signal),
    listTools: (namespace) => of(namespace).listTools(),
    offer: ({ namespace }) => of(namespace).offer(),
    content: (request) => of(request.namespace).content(request),
    async close() {
      isClosed = true;
      await Promise.all([...servers.values()].map((server) => server.close()));
    },
  };
}

export function connectionLost(server: string, why: string): Unprepared {
  const message = `The run's own connection to the server "${server}" is lost, and with it the state that the server kept (connection: per_run). Start again from the beginning. ${why}`;
  return { kind: 'refused', code: 'connection_lost', message };
}
