// Finds the Postgres schema that holds Belay's tables.
import { BelayError } from '@belay/workflow-model';
import pg from 'pg';
import type { DatabaseAddress } from './database-url.ts';

const NOT_PERMITTED = '42501';
const DUPLICATE = new Set<unknown>(['42P06', '23505']);

/** Whether the schema exists, has Belay's tables, and has them as 0.1.0 left them. */
const INSPECT = `
  SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = $1) AS exists,
    to_regtype(quote_ident($1) || '.pool_call_status') IS NOT NULL AS "isInUse",
    to_regclass(quote_ident($1) || '.folder_reports') IS NULL AS "isOfFirstRelease"`;

interface Inspection {
  readonly exists: boolean;
  readonly isInUse: boolean;
  readonly isOfFirstRelease: boolean;
}

/** `?schema=`, or else the first schema of the search path that exists. The client's path is then that schema alone. */
export async function enterSchema(client: pg.Client, { schema: named, searchPath }: DatabaseAddress): Promise<string> {
  if (searchPath !== undefined) await client.query(`SELECT set_config('search_path', $1, false)`, [searchPath]);
  const { rows } = await client.query<{ first: string | null; path: string }>(
    `SELECT current_schema() AS first, current_setting('search_path') AS path`,
  );
  const { first, path } = rows[0] ?? { first: null, path: '' };
  const schema = named ?? first;
  if (schema === null) {
    const message = `No schema of the search_path (${path}) exists, or may be used. Create it, or put ?schema=NAME in DATABASE_URL.`;
    throw new BelayError('bad_settings', message);
  }
  if (schema !== first) await prepareNamed(client, schema, first);
  await useSchema(client, schema);
  return schema;
}

export async function useSchema(client: pg.ClientBase, schema: string): Promise<void> {
  await client.query(`SET search_path = ${pg.escapeIdentifier(schema)}`);
}

async function prepareNamed(client: pg.Client, schema: string, usual: string | null): Promise<void> {
  const inspect = async (name: string) => (await client.query<Inspection>(INSPECT, [name])).rows[0];
  const own = await inspect(schema);
  const other = usual === null || own?.isInUse ? undefined : await inspect(usual);
  // Starting with empty tables would look as if the upgrade had lost every run.
  if (other?.isInUse && other.isOfFirstRelease) {
    const message = `Belay 0.1.0 ignored ?schema=${schema}, and its data is in the schema "${usual}". To go on with that data, remove ?schema= from DATABASE_URL. To start afresh beside it, create the schema and write ?search_path=${schema}.`;
    throw new BelayError('bad_settings', message);
  }
  if (own?.exists) return;
  await client.query(`CREATE SCHEMA ${pg.escapeIdentifier(schema)}`).catch((error: unknown) => {
    if (error instanceof pg.DatabaseError && error.code === NOT_PERMITTED) {
      const message = `The schema "${schema}" does not exist, and this user may not create it. Correct ?schema= in DATABASE_URL, or have the schema created for that user.`;
      throw new BelayError('bad_settings', message);
    }
    if (!(error instanceof pg.DatabaseError && DUPLICATE.has(error.code))) throw error;
  });
}
