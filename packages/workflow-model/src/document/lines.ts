import type { Position } from '../plan/blocks.ts';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Turns offsets into positions. It reads only as far as it is asked about. */
export class Lines {
  readonly text: string;
  readonly #starts = [0];
  #scanned = 0;

  constructor(text: string) {
    this.text = text;
  }

  positionOf(offset: number): Position {
    for (; this.#scanned < offset; this.#scanned++) {
      if (endsLine(this.text, this.#scanned)) this.#starts.push(this.#scanned + 1);
    }
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (this.#starts[low] ?? 0) + 1 };
  }
}

/** The text of a line, counted from 1, without its ending. */
export function lineAt(text: string, line: number): string | undefined {
  let start = 0;
  for (let current = 1; current < line; start++) {
    if (start >= text.length) return undefined;
    if (endsLine(text, start)) current++;
  }
  const rest = text.slice(start);
  const end = rest.search(/[\r\n]/);
  return end < 0 ? rest : rest.slice(0, end);
}

function endsLine(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  return code === LINE_FEED || (code === CARRIAGE_RETURN && text.charCodeAt(offset + 1) !== LINE_FEED);
}
