/**
 * Finds connections that have gone silent without closing, as behind a firewall that has forgotten them or a proxy
 * whose other side is gone. A timeout alone cannot tell such a connection from one whose statement is slow. So once a
 * statement has had no answer for a second, Postgres is asked, on a new connection, whether it is working on it.
 */
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { batched } from '@belay/runtime';
import pg from 'pg';

const SUSPECT_AFTER_MS = 1000;
/** While Postgres cannot be asked, a statement is given up after this much more silence. */
const UNCONFIRMED_MS = 3000;
const ASK_AGAIN_MS = 250;
/** The system takes a few megabytes at once and sends them unseen, so a large statement gets a second for each. */
const MS_PER_BYTE = 1 / 1000;
const LONGEST_SENDING_MS = 4000;

/** A session's name in `pg_stat_activity`. Process ids are used again, so it has the start time too. */
const SESSION = `concat(pid, '@', extract(epoch FROM backend_start))`;
/** The settings let Postgres notice a silent client too, and free its locks and its connection slot. */
const INTRODUCE = `
  SELECT ${SESSION} AS session, set_config('tcp_user_timeout', '15s', false), set_config('tcp_keepalives_idle', '10', false),
    set_config('tcp_keepalives_interval', '2', false)
  FROM pg_stat_get_activity(pg_backend_pid())`;
/** A session that waits for its client is not working. With `track_activities` off, only its wait event says so. */
const WORKING = `
  SELECT ${SESSION} AS session FROM pg_stat_activity
  WHERE ${SESSION} = ANY($1::text[]) AND wait_event_type IS DISTINCT FROM 'Client'`;
const TERMINATE = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE ${SESSION} = ANY($1::text[])`;

interface Watched {
  readonly client: pg.Client;
  readonly socket: Socket;
  session?: string | undefined;
  /** How many bytes had been written when the last answer was complete. */
  answeredBytes: number;
  isSuspect: boolean;
}

export class SilenceWatch {
  readonly #config: pg.ClientConfig;
  readonly #mayEndSessions: boolean;
  readonly #watched = new Set<Watched>();
  /** Sessions whose connections were dropped here, and which Postgres may still keep. */
  readonly #abandoned = new Set<string>();
  readonly #isWorking = batched((sessions: string[]) => this.#askWhichWork(sessions));
  #isClosed = false;

  constructor(config: pg.ClientConfig, { mayEndSessions = true } = {}) {
    this.#mayEndSessions = mayEndSessions;
    this.#config = { ...config, connectionTimeoutMillis: UNCONFIRMED_MS, query_timeout: UNCONFIRMED_MS };
  }

  /** Watches a connection that has just been opened, until it closes. */
  async watch(client: pg.Client): Promise<void> {
    const { stream: socket } = client.connection;
    if (!(socket instanceof Socket)) throw new TypeError('The connection to Postgres is not a socket.');
    const watched: Watched = { client, socket, answeredBytes: 0, isSuspect: false };
    this.#watched.add(watched);
    client.on('drain', () => {
      watched.answeredBytes = socket.bytesWritten;
    });
    socket.once('close', () => this.#watched.delete(watched));
    socket.setTimeout(SUSPECT_AFTER_MS).on('timeout', () => void this.#examine(watched));
    watched.session = (await client.query<{ session: string }>(INTRODUCE)).rows[0]?.session;
    if (this.#abandoned.size > 0) await this.#terminateAbandoned(client);
  }

  /** Drops whatever is still open. */
  close(): void {
    this.#isClosed = true;
    for (const { socket } of this.#watched) socket.destroy();
  }

  async #examine(watched: Watched): Promise<void> {
    const { socket } = watched;
    // A silent peer never answers the closing of a connection either.
    if (socket.writableEnded) return void socket.destroy();
    if (watched.isSuspect || !awaitsAnswer(watched)) return;
    watched.isSuspect = true;
    const { bytesRead, bytesWritten } = socket;
    const isStillSilent = () => !socket.destroyed && !this.#isClosed && socket.bytesRead === bytesRead;
    await pause(Math.min((bytesWritten - watched.answeredBytes) * MS_PER_BYTE, LONGEST_SENDING_MS));
    for (let confirmedAt = performance.now(); isStillSilent(); ) {
      const isWorking = watched.session ? await this.#isWorking(watched.session) : null;
      if (isWorking) confirmedAt = performance.now();
      // The pause also lets an answer arrive that was on its way while Postgres was asked.
      await pause(isWorking ? SUSPECT_AFTER_MS : ASK_AGAIN_MS);
      const isLost = isWorking === false || performance.now() - confirmedAt > UNCONFIRMED_MS;
      if (isLost && !isWorking && isStillSilent()) await this.#dropWithIdleOnes(watched);
    }
    watched.isSuspect = false;
    if (!socket.destroyed) socket.setTimeout(SUSPECT_AFTER_MS);
  }

  /** The idle connections have most likely gone silent too, and finding that out one by one would take a second each. */
  async #dropWithIdleOnes(silent: Watched): Promise<void> {
    for (const watched of this.#watched) {
      if (watched !== silent && awaitsAnswer(watched)) continue;
      if (watched.session && this.#mayEndSessions) this.#abandoned.add(watched.session);
      watched.socket.destroy(Object.assign(new Error('the connection went silent'), { code: 'ETIMEDOUT' }));
    }
    if (this.#abandoned.size > 0)
      await this.#onNewConnection((client) => this.#terminateAbandoned(client)).catch(() => undefined);
  }

  /** An abandoned session may hold locks, and a statement that was held up on its way could still reach it. */
  async #terminateAbandoned(client: pg.Client): Promise<void> {
    const sessions = [...this.#abandoned];
    await client.query(TERMINATE, [sessions]).catch((error: unknown) => {
      if (!(error instanceof pg.DatabaseError)) throw error;
    });
    for (const session of sessions) this.#abandoned.delete(session);
  }

  async #askWhichWork(sessions: readonly string[]): Promise<(boolean | undefined)[]> {
    const working = await this.#onNewConnection((client) =>
      client.query<{ session: string }>(WORKING, [sessions]),
    ).catch(() => undefined);
    return sessions.map((asked) => working?.rows.some(({ session }) => session === asked));
  }

  async #onNewConnection<Result>(use: (client: pg.Client) => Promise<Result>): Promise<Result> {
    const client = new pg.Client(this.#config).on('error', () => undefined);
    try {
      return await use(await client.connect());
    } finally {
      void client.end();
      setTimeout(() => client.connection.stream.destroy(), SUSPECT_AFTER_MS).unref();
    }
  }
}

function awaitsAnswer({ socket, answeredBytes }: Watched): boolean {
  return socket.bytesWritten > answeredBytes;
}

function pause(ms: number): Promise<void> {
  return sleep(ms, undefined, { ref: false });
}
