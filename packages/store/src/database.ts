import { errorCode, messageOf } from '@belay/workflow-model';
import pg from 'pg';
import type { Connections, OnConnect, PoolName } from './connections.ts';
import { isOutageReport, isProgrammingError } from './outages.ts';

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

/** Runs the hand-written statements. Each is a transaction of its own, so a paused process never holds a lock. */
export class Database {
  readonly #connections: Connections;
  readonly #pool: pg.Pool;
  readonly #uses = new WeakMap<pg.PoolClient, number>();

  constructor(connections: Connections, name: PoolName, check?: OnConnect) {
    this.#connections = connections;
    this.#pool = connections.pool(name, async (client) => {
      await client.query(SESSION_SETUP);
      await check?.(client);
    });
  }

  /** Opens all of the pool's connections now, so that others cannot use up the server's limit first. */
  async reserve(): Promise<void> {
    const opening = Array.from({ length: this.#pool.options.max }, () => this.#pool.connect());
    for (const opened of await Promise.allSettled(opening)) if (opened.status === 'fulfilled') opened.value.release();
  }

  async query<Row extends pg.QueryResultRow>(statement: Statement, values: unknown[]): Promise<Row[]> {
    const client = await this.#pool.connect().catch((error) => {
      throw isProgrammingError(error) ? error : this.#connections.failed(error, errorCode(error));
    });
    let isReusable = true;
    const uses = (this.#uses.get(client) ?? 0) + 1;
    this.#uses.set(client, uses);
    try {
      if (uses % STATEMENTS_PER_PLAN === 0) await client.query('DISCARD PLANS');
      const { rows } = await client.query<Row>({ ...statement, values });
      this.#connections.succeeded();
      return rows;
    } catch (error) {
      const isOutage = this.#isOutage(client, error);
      // After an error that Postgres did not report, half a statement may have been written to the connection.
      isReusable = !isOutage && error instanceof pg.DatabaseError;
      throw isOutage ? this.#connections.failed(error, errorCode(error)) : error;
    } finally {
      client.release(!isReusable);
    }
  }

  /** An error counts as an outage only on evidence: Postgres says so, the connection broke, or no answer came in time. */
  #isOutage(client: pg.ClientBase, error: unknown): boolean {
    if (error instanceof pg.DatabaseError) return isOutageReport(error);
    return this.#connections.isBroken(client) || messageOf(error) === 'Query read timeout';
  }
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
