import type { Database } from '../database.ts';
import { recordAudits } from '../sql/record-audit.ts';

/** Stands for the id of a key where a credential is stored in clear. */
export const IN_CLEAR = '';
const BATCH = 200;

interface CredentialColumn {
  /** What the column holds, as a person is told. */
  readonly kind: string;
  readonly table: string;
  readonly column: string;
  /** Which rows hold a credential, if not all whose column has a value. */
  readonly where?: string;
  /** If an installation with no key stores it in clear: the SQL for the purpose that its reader decrypts it for. */
  readonly purpose?: string;
  /** What a row's columns are set to if the value is lost. Without this, the row is deleted. */
  readonly erase?: string;
}

const PUSH_DELIVERY = { table: 'deliveries', where: 'notice IS NULL', purpose: "'delivery/' || channel" };

/** Every column that holds encrypted values. One that is not listed is left behind when the key is rotated. */
const COLUMNS: readonly CredentialColumn[] = [
  {
    kind: 'OAuth grants',
    table: 'oauth_grants',
    column: 'secret',
    // The row stays, as after a logout, so that its generation never falls.
    erase: "secret = NULL, details = '{}', claimed_until = NULL, version = gen_random_uuid()",
  },
  { kind: 'OAuth clients', table: 'oauth_clients', column: 'secret' },
  { kind: 'OAuth consents under way', table: 'oauth_attempts', column: 'secret' },
  {
    kind: 'signing key',
    table: 'signing_keys',
    column: 'private_key',
    purpose: "'signing-key/' || id",
    erase: 'private_key = NULL',
  },
  {
    kind: 'push configurations',
    table: 'push_configs',
    column: 'config',
    purpose: "'push-config/' || task_id || '/' || id",
  },
  { kind: 'addresses of unsent push notifications', column: 'url', ...PUSH_DELIVERY },
  { kind: 'headers of unsent push notifications', column: 'headers', ...PUSH_DELIVERY },
];

export interface CredentialCount {
  readonly kind: string;
  readonly keyId: string;
  readonly count: number;
}

/** Sees the stored credentials of all tables and namespaces as one, by the key that encrypted each. */
export class CredentialStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The ids of the keys in use. Each is found by a step in an index where there is one, so this is quick at any size. */
  async keyIds(): Promise<string[]> {
    const selects = COLUMNS.map((place) => {
      const { rows, keyId } = sqlOf(place);
      return `(
        WITH RECURSIVE found (id) AS (
          SELECT min(${keyId}) FROM ${rows}
          UNION ALL SELECT (SELECT min(${keyId}) FROM ${rows} AND ${keyId} > found.id) FROM found WHERE id IS NOT NULL
        ) SELECT id FROM found WHERE id IS NOT NULL)`;
    });
    const text = `${selects.join(' UNION ')} ORDER BY id`;
    return (await this.#database.query<{ id: string }>({ name: 'read-key-ids', text }, [])).map(({ id }) => id);
  }

  count(): Promise<CredentialCount[]> {
    const selects = COLUMNS.map((place) => {
      const { rows, keyId } = sqlOf(place);
      return `SELECT '${place.kind}' AS kind, ${keyId} AS "keyId", count(*)::int AS count FROM ${rows} GROUP BY 2`;
    });
    return this.#database.query(
      { name: 'count-credentials', text: `${selects.join(' UNION ALL ')} ORDER BY 2, 1` },
      [],
    );
  }

  /**
   * Replaces the values of one key with what `change` makes of them, and returns how many. It is safe beside running
   * processes: a row that is being written meanwhile keeps that write, and may be left for the next time.
   */
  async rewrite(id: string, change: (stored: string, purpose: string) => string | null): Promise<number> {
    let total = 0;
    for (const place of COLUMNS) {
      const { table, column, purpose = "''" } = place;
      const { rows, keyId } = sqlOf(place);
      const list = {
        name: `list-credentials-${table}-${column}`,
        text: `SELECT ctid::text AS row FROM ${rows} AND ${keyId} = $1`,
      };
      const read = {
        name: `read-credentials-${table}-${column}`,
        text: `SELECT ctid::text AS row, ${column} AS stored, ${purpose} AS purpose FROM ${rows} AND ${keyId} = $1 AND ctid = ANY($2::tid[])`,
      };
      const write = {
        name: `write-credentials-${table}-${column}`,
        text: `
          UPDATE ${table} t SET ${column} = given.next FROM unnest($1::tid[], $2::text[], $3::text[]) given (row, stored, next)
          WHERE t.ctid = given.row AND t.${column} = given.stored
            AND t.ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ctid = ANY($1::tid[]) FOR NO KEY UPDATE SKIP LOCKED))
          RETURNING 1`,
      };
      const all = (await this.#database.query<{ row: string }>(list, [id])).map(({ row }) => row);
      for (let start = 0; start < all.length; start += BATCH) {
        const batch = [id, all.slice(start, start + BATCH)];
        const found = await this.#database.query<{ row: string; stored: string; purpose: string }>(read, batch);
        const changed = found
          .map((value) => ({ ...value, next: change(value.stored, value.purpose) }))
          .filter(({ next }) => next !== null);
        const lists = (['row', 'stored', 'next'] as const).map((name) => changed.map((value) => value[name]));
        total += (await this.#database.query(write, lists)).length;
      }
    }
    return total;
  }

  /** Erases the values of a key that is lost. Each consent that ends with it goes into its namespace's audit log. */
  async discard(id: string): Promise<void> {
    for (const place of COLUMNS) {
      const { table, column, erase } = place;
      const action = erase === undefined ? `DELETE FROM ${table}` : `UPDATE ${table} SET ${erase}`;
      const text = `${action} WHERE ${sqlOf(place).keyId} = $1 AND $1 <> '${IN_CLEAR}'`;
      const name = `discard-credentials-${table}-${column}`;
      await this.#database.query({ name, text: table === 'oauth_grants' ? withLossesAudited(text) : text }, [id]);
    }
  }
}

function withLossesAudited(erase: string): string {
  const reason = "'Its encryption key, ' || $1 || ', was discarded.'";
  const details = `json_strip_nulls(json_build_object('user', user_name, 'reason', ${reason}))::text`;
  return `
    WITH erased AS (${erase} RETURNING namespace, server, user_name)
    ${recordAudits(`SELECT namespace, NULL, NULL, ARRAY['belay', 'oauth.lost', server, ${details}] FROM erased`)}`;
}

/** `keyId` is the expression of the index `push_configs_key_idx`. */
function sqlOf({ table, column, where = 'true' }: CredentialColumn): { rows: string; keyId: string } {
  return {
    rows: `${table} WHERE ${column} IS NOT NULL AND ${where}`,
    keyId: `(CASE WHEN ${column} LIKE 'enc1.%' THEN substr(${column}, 6, 12) ELSE '${IN_CLEAR}' END)`,
  };
}
