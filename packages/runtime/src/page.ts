/** A page of large items is cut short at about this size, and always holds at least one. */
export const PAGE_BYTES = 8 * 1024 * 1024;

export interface Page<Item> {
  readonly items: Item[];
  /** What to pass as `after` for the next page, if there is one. */
  readonly next: string | null;
}

export interface PageRequest {
  readonly limit: number;
  /** The cursor of the last item of the page before. */
  readonly after?: string | undefined;
}

/** Makes a page from rows that were fetched with `limit + 1`. The extra row shows that there is a next page. */
export function pageOf<Item>(rows: readonly Item[], limit: number, cursor: (last: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? cursor(last) : null };
}

/** How many of the items, given their sizes, go on one page. */
export function countFitting(sizes: Iterable<number>): number {
  let [count, bytes] = [0, 0];
  for (const size of sizes) {
    bytes += size;
    if (count > 0 && bytes > PAGE_BYTES) break;
    count++;
  }
  return count;
}

export function mapPage<Row, Item>({ items, next }: Page<Row>, view: (row: Row) => Item): Page<Item> {
  return { items: items.map((row) => view(row)), next };
}

/** Every item of a paged list, read a page at a time. */
export async function* everyItem<Item>(list: (page: PageRequest) => Promise<Page<Item>>): AsyncGenerator<Item> {
  let after: string | undefined;
  do {
    const { items, next } = await list({ limit: 1000, after });
    yield* items;
    after = next ?? undefined;
  } while (after !== undefined);
}
