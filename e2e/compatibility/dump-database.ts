import { readdir, readFile } from 'node:fs/promises';
import pg from 'pg';
import { query } from '../stack.ts';

const MIGRATIONS = new URL('../../prisma/migrations/', import.meta.url);

const MIGRATION_LEDGER = `CREATE TABLE _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz, migration_name varchar(255) NOT NULL,
  logs text, rolled_back_at timestamptz, started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
);`;

/**
 * Plain SQL that any client can restore on any supported Postgres: the migrations as they are today, then every row.
 * It leaves out the queue, which may be emptied at any moment, and the private signing key.
 */
export async function dumpDatabase(database: { url: string }): Promise<string> {
  const migrations = (await readdir(MIGRATIONS)).filter((name) => /^\d/.test(name)).toSorted();
  const schema = await Promise.all(
    migrations.map((name) => readFile(new URL(`${name}/migration.sql`, MIGRATIONS), 'utf8')),
  );
  const found = await query(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1");
  const tables = found.map(({ tablename }) => tablename).filter((name) => name !== 'signing_keys');
  const inserts = [];
  for (const table of tables) {
    for (const { row } of await query(database, `SELECT to_json(t)::text AS row FROM ${table} t ORDER BY 1`)) {
      inserts.push(`INSERT INTO ${table} SELECT * FROM json_populate_record(NULL::${table}, (${literal(row)})::json);`);
    }
  }
  return [
    '-- Written by `npm run record:stored`.',
    ...schema,
    MIGRATION_LEDGER,
    `TRUNCATE ${tables.join(', ')};`,
    ...inserts,
    '-- Loading it is no restore, and starts no quarantine.',
    'UPDATE installation SET identity = NULL, written_by = NULL;',
    '-- The leases have run out, whatever the clock says.',
    'UPDATE runs SET due_at = now() WHERE due_at > now();\n',
  ].join('\n');
}

/** The padding that brings a snapshot about is written short. */
const literal = (text: string) =>
  text
    .split(/(x{1000,})/)
    .map((part, index) => (index % 2 ? `repeat('x', ${part.length})` : pg.escapeLiteral(part).trim()))
    .join(' || ');
