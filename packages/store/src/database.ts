import { messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { isOutageReport, isProgrammingError, unavailable } from './outages.ts';

/**
 * Settings for the hand-written statements. They find rows by key, so sequential scans are discouraged. They rely on a
 * guard being checked again after waiting for a lock, which needs READ COMMITTED. `synchronous_commit` may not be off,
 * since a crash could then lose a commit that has been acted on.
 */
const SESSION_SETUP = `
  SET enable_seqscan = off;
  SET jit = off;
  SET default_transaction_isolation = 'read committed';
  SET plan_cache_mode = force_generic_plan;
  SELECT set_config(name, 'lz4', false) FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/**
 * Cached query plans are discarded after this many statements. A plan made while a table is tiny may use the wrong
 * index, and read all of it once the table has grown. Postgres itself plans again only after an ANALYZE, which comes
 * too late for a burst of runs.
 */
const STATEMENTS_PER_PLAN = 100;

export interface Statement {
  readonly name: string;
  readonly text: string;
}

/** Runs on each new connection, before any statement does. */
export type OnConnect = (client: pg.ClientBase) => Promise<void>;

const brokenClients = new WeakSet<pg.ClientBase>();

export function openPool(url: string, max: number, onConnect: OnConnect): pg.Pool {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'belay',
    max,
    connectionTimeoutMillis: 5000,
    idleTimeoutMillis: 60_000,
    query_timeout: 60_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 5000,
    // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it, though its types do not say so
    onConnect,
  });
  // Without listeners, an error on a connection would crash the process. The query that was using the connection
  // fails by itself, and the pool replaces the connection.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => brokenClients.add(client)));
  return pool;
}

/** Runs the hand-written statements. Each is a transaction of its own, so a paused process never holds a lock. */
export class Database {
  readonly #pool: pg.Pool;
  readonly #uses = new WeakMap<pg.PoolClient, number>();

  constructor(url: string, check?: OnConnect) {
    this.#pool = openPool(url, 8, async (client) => {
      await client.query(SESSION_SETUP);
      await check?.(client);
    });
  }

  async query<Row extends pg.QueryResultRow>(statement: Statement, values: unknown[]): Promise<Row[]> {
    const client = await this.#pool.connect().catch((error) => {
      throw isProgrammingError(error) ? error : unavailable(error);
    });
    let isReusable = true;
    const uses = (this.#uses.get(client) ?? 0) + 1;
    this.#uses.set(client, uses);
    try {
      if (uses % STATEMENTS_PER_PLAN === 0) await client.query('DISCARD PLANS');
      return (await client.query<Row>({ ...statement, values })).rows;
    } catch (error) {
      const isOutage = isOutageOf(client, error);
      // After an error that Postgres did not report, half a statement may have been written to the connection.
      isReusable = !isOutage && error instanceof pg.DatabaseError;
      throw isOutage ? unavailable(error) : error;
    } finally {
      client.release(!isReusable);
    }
  }

  close(): Promise<void> {
    return this.#pool.end();
  }
}

/** An error counts as an outage only on evidence: Postgres says so, the connection broke, or no answer came in time. */
function isOutageOf(client: pg.ClientBase, error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return isOutageReport(error);
  return brokenClients.has(client) || messageOf(error) === 'Query read timeout';
}

/**
 * Puts rows in the order of the request's list, with null where there is none. A statement that takes a list returns
 * each row's position in it as `n`, counted from 1.
 */
export function inRequestOrder<Row extends { n: number }>(rows: readonly Row[], count: number): (Row | null)[] {
  const ordered = Array.from({ length: count }, (): Row | null => null);
  for (const row of rows) ordered[row.n - 1] = row;
  return ordered;
}
