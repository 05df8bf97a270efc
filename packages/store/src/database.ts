import { messageOf } from '@belay/workflow-model';
import pg from 'pg';
import { isOutageReport, isProgrammingError, unavailable } from './outages.ts';

/**
 * Every hand-written statement finds its rows by key, and checks its guard again after waiting for a lock, which
 * takes READ COMMITTED. A commit that is not flushed would break every promise, so that is ruled out.
 */
const SESSION_SETUP = `
  SET enable_seqscan = off;
  SET jit = off;
  SET default_transaction_isolation = 'read committed';
  SET plan_cache_mode = force_generic_plan;
  SELECT set_config(name, 'lz4', false) FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

/**
 * While a table is tiny, any of its indexes looks as good as its key, and a plan made then reads the whole index once
 * the table has grown. Postgres plans again only after an ANALYZE, which a burst of runs does not wait for.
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
  // A broken connection also fails the query that was using it, and the pool replaces it.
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
  if (error instanceof pg.DatabaseError) return isOutageReport(error.code ?? '', error.message);
  return brokenClients.has(client) || messageOf(error) === 'Query read timeout';
}

/** Statements that take lists return each row's place in them as `n`, counted from 1. */
export function inRequestOrder<Row extends { n: number }>(rows: readonly Row[], count: number): (Row | null)[] {
  const ordered = Array.from({ length: count }, (): Row | null => null);
  for (const row of rows) ordered[row.n - 1] = row;
  return ordered;
}
