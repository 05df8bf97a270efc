import { countFitting, type Page, requestMemory } from '@belay/runtime';
import type { Database } from '../database.ts';
import { bytesOf } from './read-sized.ts';

const sizes = (table: string, idType: string, columns: readonly string[]) => ({
  name: `sizes-of-${table}`,
  text: `
    SELECT COALESCE((
      SELECT ${bytesOf(...columns)}
      FROM ${table} t WHERE t.id = k.id AND t.namespace = $1
    ), 0) AS bytes
    FROM unnest($2::${idType}[]) WITH ORDINALITY AS k(id, n) ORDER BY k.n`,
});

const SIZES = {
  runs: sizes('runs', 'uuid', ['input', 'output', 'error']),
  workItems: sizes('work_items', 'uuid', ['request', 'output', 'answers']),
  workflows: sizes('workflows', 'text', ['summary']),
};

/**
 * Picks the ids that fit on one page by the size of their payloads, without reading those, and waits for room to read
 * them. `found` must have been fetched with `limit + 1`.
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
  await requestMemory.getStore()?.reserve(rows.slice(0, items.length).reduce((sum, { bytes }) => sum + bytes, 0));
  return { items, next: items.length < found.length ? (items.at(-1) ?? null) : null };
}
