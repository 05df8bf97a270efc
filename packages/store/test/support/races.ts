import type { RunKey } from '@belay/runtime';
import { onTestFinished } from 'vitest';
import type { TestStore } from './test-store.ts';
import { until } from './until.ts';

/** Runs a statement in a transaction that stays open, with its locks, until the returned function is called. */
export async function holdOpen(db: Pick<TestStore, 'pool'>, text: string, ...values: unknown[]) {
  const client = await db.pool.connect();
  client.on('error', () => undefined);
  onTestFinished(() => client.release(true));
  await client.query('BEGIN');
  await client.query(text, values);
  return () => client.query('COMMIT');
}

export function lockRun(db: TestStore, { runId }: RunKey) {
  return holdOpen(db, 'SELECT FROM runs WHERE id = $1 FOR UPDATE', runId);
}

export async function untilBlocked(db: Pick<TestStore, 'pool'>, statements: number) {
  const blocked = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND pg_blocking_pids(pid) <> '{}'`;
  await until(async () => (await db.pool.query(blocked)).rows.length >= statements);
}

/** Both statements take their snapshots before either writes. Postgres then serves them in the order they queued. */
export async function race<First, Second>(
  db: TestStore,
  run: RunKey,
  first: () => Promise<First>,
  second: () => Promise<Second>,
) {
  const letGo = await lockRun(db, run);
  const winner = first();
  await untilBlocked(db, 1);
  const loser = second();
  await untilBlocked(db, 2);
  await letGo();
  return Promise.all([winner, loser]);
}
