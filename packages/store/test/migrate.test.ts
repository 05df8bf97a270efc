import { readdir, readFile } from 'node:fs/promises';
import { createDatabase } from '@belay/testkit';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import { SchemaEngine } from '@prisma/schema-engine-wasm';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { openStore } from '../src/open-store.ts';
import { holdOpen, untilBlocked } from './support/races.ts';
import { openTestStore } from './support/test-store.ts';

const PRISMA = new URL('../../../prisma/', import.meta.url);
const PRISMA_LOCK = 72707369;
const CHAR_OID = 18;

async function migrated() {
  const db = await openTestStore();
  onTestFinished(() => db.close());
  return db;
}

test.each(['read committed', 'serializable'])(
  'many processes that start at once apply each migration once, where transactions default to %s',
  async (isolation) => {
    const database = await createDatabase();
    const { url } = database;
    const pool = new pg.Pool({ connectionString: url });
    onTestFinished(() => pool.end().then(() => database.drop()));
    await pool.query(
      `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET default_transaction_isolation = '${isolation}'`,
    );

    const letGo = await holdOpen({ pool }, 'SELECT pg_advisory_xact_lock($1)', PRISMA_LOCK);
    const opening = Promise.all(Array.from({ length: 6 }, () => openStore(url)));
    await untilBlocked({ pool }, 6);
    await letGo();
    const stores = await opening;
    await Promise.all(stores.map((store) => store.close()));

    const folders = (await readdir(new URL('migrations', PRISMA))).filter((name) => !name.endsWith('.toml'));
    const { rows } = await pool.query('SELECT migration_name FROM _prisma_migrations ORDER BY 1');
    expect(rows.map((row) => row.migration_name)).toEqual(folders.toSorted());
    expect(new Set(stores.map((store) => store.installationId)).size).toBe(1);
  },
);

test('a database made by another version of a migration is refused', async () => {
  const db = await migrated();
  await db.sql("UPDATE _prisma_migrations SET checksum = 'other'");
  await expect(openStore(db.url)).rejects.toThrow('another version of the migration 0001_initial');
});

/** The SQL that would make the database match schema.prisma, or '' if it does. Partial indexes are not compared. */
async function drift(url: string) {
  const pool = new pg.Pool({ connectionString: url });
  const query = pool.query.bind(pool);
  // Prisma's adapter cannot read the catalog's one-byte "char" type, which on the wire is the same as char(1).
  Object.assign(pool, {
    async query(config: pg.QueryConfig) {
      const result = await query(config);
      for (const field of result.fields ?? [])
        if (field.dataTypeID === CHAR_OID) field.dataTypeID = pg.types.builtins.BPCHAR;
      return result;
    },
  });
  const content = await readFile(new URL('schema.prisma', PRISMA), 'utf8');
  const files = [{ path: 'schema.prisma', content }];
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool));
  const engine = await SchemaEngine.new({ datamodels: [['schema.prisma', content]] }, () => undefined, adapter);
  const { exitCode, stdout } = await engine
    .diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    })
    .finally(() => pool.end());
  return exitCode === 0 ? '' : stdout;
}

test('the migrations build the database that schema.prisma describes', async () => {
  expect(await drift((await migrated()).url)).toBe('');
});

test('a column that schema.prisma lacks counts as drift', async () => {
  const db = await migrated();
  await db.sql('ALTER TABLE runs ADD COLUMN stray text');
  expect(await drift(db.url)).toContain('DROP COLUMN "stray"');
});
