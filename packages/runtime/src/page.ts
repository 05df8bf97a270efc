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

/** `rows` was asked for with a limit one higher, which tells whether there is more. */
export function pageOf<Item>(rows: readonly Item[], limit: number, cursor: (last: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? cursor(last) : null };
}
