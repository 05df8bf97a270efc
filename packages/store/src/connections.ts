import { type Logger, within } from '@belay/runtime';
import { BelayError, errorCode, messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { type DatabaseAddress, readDatabaseUrl } from './database-url.ts';
import { DISK_FULL, unavailable } from './outages.ts';
import { isBehindPooler, requireSessionPooling } from './pooler.ts';
import { enterSchema, useSchema } from './schema.ts';
import { SilenceWatch } from './silence-watch.ts';

/** Runs on each new connection, before any statement does. */
export type OnConnect = (client: pg.ClientBase) => Promise<void>;

/**
 * The most connections of each pool: with room to spare, and under the lowest limit that Belay accepts. Each kind of
 * work has a pool of its own, so that however busy one is, the others are served.
 */
const SIZES = {
  /** Commits and the renewal of leases. These connections are never closed for being idle. */
  leases: { most: 3, least: 2 },
  /** What else workers and schedulers do to keep runs moving. */
  work: { most: 3, least: 1 },
  /** Hand-written statements on behalf of requests. */
  requests: { most: 6, least: 1 },
  prisma: { most: 4, least: 1 },
  /** The queue, if it is in Postgres. A consumer listens on one of its connections. */
  producer: { most: 2, least: 1 },
  consumer: { most: 4, least: 2 },
};
export type PoolName = keyof typeof SIZES;

/** The sums of the sizes above, with two to spare for the silence watch and for a connection that is closing. */
const ENOUGH = 24;
const LEAST = 10;

/** Also how long a statement waits for a connection of a busy pool. */
const CONNECT_MS = 4000;
const LONGEST_STATEMENT_MS = 60_000;
const CLOSE_MS = 3000;
const NO_HBA_ENTRY = '28000';

/** The lowest of the limits of the server, the role and the database. A superuser is held only to the first. */
const CONNECTION_LIMIT = `
  SELECT limited, most FROM pg_roles r, pg_database d, LATERAL (VALUES
    ('max_connections', current_setting('max_connections')::int
      - CASE WHEN r.rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::int END),
    ('the CONNECTION LIMIT of the role ' || r.rolname, CASE WHEN NOT r.rolsuper THEN r.rolconnlimit END),
    ('the CONNECTION LIMIT of the database', CASE WHEN NOT r.rolsuper THEN d.datconnlimit END)
  ) AS limits(limited, most)
  WHERE r.rolname = session_user AND d.datname = current_database() AND most >= 0
  ORDER BY most LIMIT 1`;

/** All of a process's connections to Postgres. It logs when statements begin to fail, and when they work again. */
export class Connections {
  /** When a statement last failed for lack of disk space, by `performance.now()`. */
  diskFullAt: number | undefined;
  /** The schema of Belay's tables, once `withFirst` has found it. */
  schema: string | undefined;
  readonly #address: DatabaseAddress;
  readonly #logger: Logger | undefined;
  readonly #pools: pg.Pool[] = [];
  readonly #broken = new WeakSet<pg.ClientBase>();
  #config: pg.ClientConfig;
  #silence: SilenceWatch;
  #limit = ENOUGH;
  #isPooled = false;
  /** During an outage, when a statement last failed. */
  #failedAt: number | undefined;

  constructor(url: string, logger?: Logger) {
    this.#address = readDatabaseUrl(url);
    this.#config = {
      connectionString: this.#address.connectionString,
      ssl: false,
      application_name: 'belay',
      connectionTimeoutMillis: CONNECT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: 5000,
    };
    this.#logger = logger;
    this.#silence = new SilenceWatch(this.#config);
  }

  /** Such as `db.example:5432/belay`, for messages. */
  get place(): string {
    const { host, port, database } = this.#newClient();
    return `${host}:${port}/${database}`;
  }

  /**
   * Opens a connection outside the pools, whose statements may take any time. What it finds holds for all later ones:
   * whether to use TLS, the schema, and the connection limit by which the pools are sized.
   */
  async withFirst<Result>(use: (client: pg.Client) => Promise<Result>): Promise<Result> {
    const client = await this.#negotiateTls();
    try {
      const isPooled = await within(CONNECT_MS, isBehindPooler(client), 'it');
      this.#isPooled = isPooled;
      if (isPooled) await requireSessionPooling(client, this.#newClient());
      // A pooler gives a session to another client as soon as Belay has dropped it.
      this.#silence = new SilenceWatch(this.#config, { mayEndSessions: !isPooled });
      await this.#silence.watch(client);
      await this.#readLimit(client);
      this.schema = await enterSchema(client, this.#address);
      return await use(client);
    } finally {
      await client.end();
    }
  }

  async #negotiateTls(): Promise<pg.Client> {
    let failure: unknown;
    for (const ssl of this.#address.ssl) {
      this.#config = { ...this.#config, ssl };
      const client = this.#newClient();
      try {
        return await client.connect();
      } catch (error) {
        // If `pg` gives up by itself, as for lack of a password, it leaves the connection open.
        client.connection.stream.destroy();
        const lacksTls = messageOf(error).includes('does not support SSL');
        if (!lacksTls || failure === undefined) failure = error;
        // Only the server's own refusal of one way is a reason to try the other. A broken connection is not.
        if (!lacksTls && errorCode(error) !== NO_HBA_ENTRY && !messageOf(error).includes('SSL required')) break;
      }
    }
    throw failure;
  }

  #newClient(): pg.Client {
    return new pg.Client(this.#config).on('error', () => undefined);
  }

  async #readLimit(client: pg.Client): Promise<void> {
    const [limit] = (await client.query<{ limited: string; most: number }>(CONNECTION_LIMIT)).rows;
    this.#limit = Math.min(limit?.most ?? ENOUGH, ENOUGH);
    if (!limit || limit.most >= LEAST) return;
    const message = `Postgres lets Belay open only ${limit.most} connections at once, and one process needs at least ${LEAST}. Raise ${limit.limited}, best to ${ENOUGH} for each of Belay's processes.`;
    throw new BelayError('bad_settings', message);
  }

  pool(name: PoolName, onConnect?: OnConnect): pg.Pool {
    const { most, least } = SIZES[name];
    const max = least + Math.floor(((most - least) * (this.#limit - LEAST)) / (ENOUGH - LEAST));
    const pool = new pg.Pool({
      ...this.#config,
      max,
      min: name === 'leases' ? max : 0,
      idleTimeoutMillis: 60_000,
      query_timeout: LONGEST_STATEMENT_MS,
      // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its types do not say so
      onConnect: async (client) => {
        // Without listeners, an error on a connection would crash the process. The statement that was using the
        // connection fails by itself, and the pool replaces the connection.
        client.on('error', () => this.#broken.add(client));
        if (client instanceof pg.Client) await this.#silence.watch(client);
        if (this.schema !== undefined) await useSchema(client, this.schema);
        await onConnect?.(client);
      },
    });
    this.#pools.push(pool.on('error', () => undefined));
    return pool;
  }

  isBroken(client: pg.ClientBase): boolean {
    return this.#broken.has(client);
  }

  /** Notes that a statement has met an outage, and gives the error to throw. */
  failed(cause: unknown, sqlState?: unknown): BelayError {
    const now = performance.now();
    const isNewKind = sqlState === DISK_FULL && this.diskFullAt === undefined;
    if (this.#failedAt === undefined || isNewKind) {
      const what = sqlState === DISK_FULL ? "The database's disk is full" : 'The database is not available';
      const advice = this.#isPooled
        ? `. Check that the pooler has ${ENOUGH} sessions for each of Belay's processes`
        : '';
      this.#logger?.warn(
        { reason: messageOf(cause) },
        `${what}. Runs wait, and requests that need it get 503${advice}`,
      );
    }
    if (sqlState === DISK_FULL) this.diskFullAt = now;
    this.#failedAt = now;
    return unavailable(cause);
  }

  /** Some statements may work while others fail, so an outage is over only once none has failed for a while. */
  succeeded(): void {
    if (this.#failedAt === undefined || performance.now() - this.#failedAt < CONNECT_MS) return;
    this.#failedAt = undefined;
    this.#logger?.info({}, 'The database is available again');
  }

  async close(): Promise<void> {
    const ending = this.#pools.filter((pool) => !pool.ending).map((pool) => pool.end());
    await within(CLOSE_MS, Promise.all(ending)).catch(() => undefined);
    this.#silence.close();
  }
}
