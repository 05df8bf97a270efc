import { countFitting, type Page } from '@belay/runtime';
import type { Database } from '../database.ts';

// Postgres knows a stored text's length without reading it.
const sizes = (table: string, idType: string, columns: readonly string[]) => ({
  name: `sizes-of-${table}`,
  text: `
    SELECT COALESCE((
      SELECT ${columns.map((column) => `COALESCE(octet_length(${column}), 0)::float8`).join(' + ')}
      FROM ${table} t WHERE t.id = k.id AND t.namespace = $1
    ), 0) AS bytes
    FROM unnest($2::${idType}[]) WITH ORDINALITY AS k(id, n) ORDER BY k.n`,
});

const SIZES = {
  runs: sizes('runs', 'uuid', ['input', 'output', 'error']),
  workItems: sizes('work_items', 'uuid', ['request', 'output']),
  workflows: sizes('workflows', 'text', ['summary']),
};

/**
 * Picks the ids that fit on one page by the size of their payloads, without reading those. `found` must have been
 * fetched with `limit + 1`.
 */
export async function cutPage(
  database: Database,
  table: keyof typeof SIZES,
  namespace: string,
  found: readonly { id: string }[],
  limit: number,
): Promise<Page<string>> {
  const ids = found.slice(0, limit).map(({ id }) => id);
  const rows = ids.length > 0 ? await database.query<{ bytes: number }>(SIZES[table], [namespace, ids]) : [];
  const items = ids.slice(0, countFitting(rows.map(({ bytes }) => bytes)));
  return { items, next: items.length < found.length ? (items.at(-1) ?? null) : null };
}
