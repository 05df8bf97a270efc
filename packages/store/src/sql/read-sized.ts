import { requestMemory, SMALL_BYTES } from '@belay/runtime';
import type { Database, Statement } from '../database.ts';

/** The size of text columns. Postgres knows a stored text's length without reading it. */
export function bytesOf(...columns: string[]): string {
  return columns.map((column) => `COALESCE(octet_length(${column}), 0)::float8`).join(' + ');
}

export interface Sized {
  /** The size of all the payloads that were asked for. */
  readonly bytes: number;
}

/**
 * Reads payloads within the request's share of memory. `read` must leave them out if together they are larger than
 * `mostBytes`. So a small read costs one statement, and a large one is made again once there is room for it.
 */
export async function readSized<Result extends Sized>(
  read: (mostBytes: number) => Promise<Result | null>,
): Promise<Result | null> {
  const memory = requestMemory.getStore();
  if (!memory) return read(Number.POSITIVE_INFINITY);
  for (let reserved = 0; ; ) {
    // The margin lets a run grow a little between the two reads.
    const mostBytes = reserved + SMALL_BYTES;
    const found = await read(mostBytes);
    if (!found) return null;
    if (found.bytes > mostBytes || reserved === 0) await memory.reserve(found.bytes - reserved);
    if (found.bytes <= mostBytes) return found;
    reserved = found.bytes;
  }
}

/** As `readSized`, for a statement whose last parameter is `mostBytes` and whose every row has the total as `bytes`. */
export async function querySized<Row extends object>(
  database: Database,
  statement: Statement,
  values: unknown[],
): Promise<Row[]> {
  const found = await readSized(async (mostBytes) => {
    const rows = await database.query<Row & Sized>(statement, [...values, mostBytes]);
    return { rows, bytes: rows[0]?.bytes ?? 0 };
  });
  return found?.rows ?? [];
}
