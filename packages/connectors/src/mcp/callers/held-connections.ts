import { randomUUID } from 'node:crypto';
import type { ConnectionKey } from '@belay/runtime';
import type { McpServer } from '../mcp-server.ts';

const IDLE_MS = 30 * 60_000;

export interface HeldConnection {
  readonly id: string;
  readonly server: McpServer;
  readonly idle: NodeJS.Timeout;
  users: number;
}

/** The callers' connections that this worker holds. Those that are not in use make room for others, or time out. */
export class HeldConnections {
  readonly #most: number;
  readonly #idleMs: number;
  readonly #open: (key: ConnectionKey) => McpServer;
  /** By id, with the least recently used first. */
  readonly #held = new Map<string, HeldConnection>();
  readonly #closing = new Set<Promise<void>>();

  constructor(most: number, open: (key: ConnectionKey) => McpServer, idleMs = IDLE_MS) {
    this.#most = most;
    this.#open = open;
    this.#idleMs = idleMs;
  }

  /** The connection, unless it has been closed or lost. It stays open until `release`. */
  take(id: string): HeldConnection | undefined {
    const held = this.#held.get(id);
    if (!held) return undefined;
    if (held.server.isLost) {
      if (held.users === 0) this.close(held);
      return undefined;
    }
    held.users++;
    return held;
  }

  /** As `take`, for a new connection. Undefined if there is no room, since all are in use. */
  add(key: ConnectionKey, mayDropState: boolean, id: string = randomUUID()): HeldConnection | undefined {
    if (this.#held.size >= this.#most) {
      const unused = [...this.#held.values()].filter(({ users }) => users === 0);
      // One that has only listed or read has no state to lose.
      const oldest = unused.find(({ server }) => !server.wasCalled) ?? (mayDropState ? unused[0] : undefined);
      if (!oldest) return undefined;
      this.close(oldest);
    }
    const idle = setTimeout(() => held.users === 0 && this.close(held), this.#idleMs).unref();
    const held: HeldConnection = { id, server: this.#open(key), idle, users: 1 };
    this.#held.set(held.id, held);
    return held;
  }

  release(held: HeldConnection): void {
    held.users--;
    if (!this.#held.delete(held.id)) return;
    this.#held.set(held.id, held);
    held.idle.refresh();
  }

  close({ id, server, idle }: HeldConnection): void {
    clearTimeout(idle);
    this.#held.delete(id);
    const closing: Promise<void> = server.close().then(() => void this.#closing.delete(closing));
    this.#closing.add(closing);
  }

  async closeAll(): Promise<void> {
    for (const held of this.#held.values()) this.close(held);
    await Promise.all(this.#closing);
  }
}
