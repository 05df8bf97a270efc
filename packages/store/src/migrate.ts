import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { BelayError } from '@belay/workflow-model';
import type pg from 'pg';

const MIGRATIONS = new URL('../../../prisma/migrations/', import.meta.url);
/** Prisma's own advisory lock and table, so that its command line and Belay see and exclude each other. */
const PRISMA_LOCK = 72707369;
const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Applies the pending migrations in one transaction, under a lock, so any number of processes may start at once. */
export async function migrate(client: pg.ClientBase): Promise<void> {
  const folders = await readdir(MIGRATIONS, { withFileTypes: true });
  const names = folders.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).toSorted();
  // At a stricter level, whoever waited for the lock would not see what its holder applied.
  await client.query('BEGIN ISOLATION LEVEL READ COMMITTED');
  // A process that is frozen or cut off here must not keep the lock from the others.
  await client.query(`SET LOCAL idle_in_transaction_session_timeout = '30s'`);
  await client.query('SELECT pg_advisory_xact_lock($1)', [PRISMA_LOCK]);
  await client.query(CREATE_LEDGER);
  const { rows } = await client.query<{ migration_name: string; checksum: string }>(
    'SELECT migration_name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL',
  );
  const applied = new Map(rows.map((row) => [row.migration_name, row.checksum]));
  for (const name of names) {
    const sql = (await readFile(new URL(`${name}/migration.sql`, MIGRATIONS), 'utf8')).replaceAll('\r\n', '\n');
    const checksum = createHash('sha256').update(sql).digest('hex');
    if (applied.get(name) === checksum) continue;
    if (applied.has(name)) {
      const message = `The database was set up by another version of the migration ${name}. Use the build that made it, or a new database.`;
      throw new BelayError('bad_settings', message);
    }
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
  await client.query('COMMIT');
}
