import { printable } from '@belay/workflow-model';
import { print, printJson, tell } from './output.ts';

const WIDEST_CELL = 80;

type Cell = string | number | null | undefined;

/** A list as JSON, or as a table with one line a row. `empty` says what there is none of, or what to do next. */
export function printList<Row>(
  rows: readonly Row[],
  json: boolean | undefined,
  empty: string,
  columns: Record<string, (row: Row) => Cell>,
): void {
  if (json) return printJson(rows);
  if (rows.length === 0) return tell(empty);
  const lines = [Object.keys(columns), ...rows.map((row) => Object.values(columns).map((read) => oneLine(read(row))))];
  const widths = Object.keys(columns).map((_, column) =>
    lines.reduce((most, cells) => Math.max(most, cells[column]?.length ?? 0), 0),
  );
  for (const cells of lines)
    print(
      cells
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** To the second, in UTC. */
export function shortTime(time: string): string {
  return `${time.slice(0, 19)}Z`;
}

function oneLine(cell: Cell): string {
  const text = String(cell ?? '-')
    .replace(/\s+/g, ' ')
    .trim();
  return printable(text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1)}…` : text);
}
