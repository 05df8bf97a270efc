import { isUtf8 } from 'node:buffer';
import type { Readable } from 'node:stream';
import type { Reading } from '../../intake.ts';
import { standInForGarbled } from './inbound.ts';

const NEWLINE = 10;
const EDGE_BYTES = 256;
const NOTHING = Buffer.alloc(0);

interface LineHandlers {
  onLine(line: string): void;
  /** Gets the two ends of a line that passed the limit. The rest of it was never kept. */
  onLongLine(head: string, tail: string): void;
}

/** Splits a stream into lines, and holds no more than about `limit` bytes however long a line is. */
export class LineReader {
  readonly #limit: number;
  readonly #handlers: LineHandlers;
  #parts: Buffer[] = [];
  #bytes = 0;
  #head: string | undefined;
  #tail: Buffer = NOTHING;

  constructor(limit: number, handlers: LineHandlers) {
    this.#limit = limit;
    this.#handlers = handlers;
  }

  /** How much of the unfinished line is kept. */
  get keptBytes(): number {
    return this.isInLongLine ? 0 : this.#bytes;
  }

  get isInLongLine(): boolean {
    return this.#head !== undefined;
  }

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (this.#bytes === 0 && end - start <= this.#limit) {
        this.#take(chunk.subarray(start, end));
      } else {
        this.#keep(chunk.subarray(start, end));
        this.flush();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  /** Takes what has come since the last newline as a line. */
  flush(): void {
    if (this.#bytes === 0) return;
    const [parts, head, tail] = [this.#parts, this.#head, this.#tail];
    this.#parts = [];
    this.#bytes = 0;
    this.#head = undefined;
    this.#tail = NOTHING;
    if (head === undefined) this.#take(Buffer.concat(parts));
    else this.#handlers.onLongLine(head, tail.toString());
  }

  #take(line: Buffer): void {
    this.#handlers.onLine(isUtf8(line) ? line.toString() : standInForGarbled(line.toString()));
  }

  #keep(part: Buffer): void {
    this.#parts.push(part);
    this.#bytes += part.length;
    if (this.#bytes <= this.#limit) return;
    const kept = Buffer.concat([this.#tail, ...this.#parts]);
    this.#head ??= kept.toString('utf8', 0, EDGE_BYTES);
    this.#tail = Buffer.from(kept.subarray(-EDGE_BYTES));
    this.#parts = [];
  }
}

/** Feeds a pipe to `lines`, and pauses it while a long line has to wait for its turn. */
export function readPaced(pipe: Readable, lines: LineReader, reading: Reading, mayPause: () => boolean): void {
  pipe.on('close', () => reading[Symbol.dispose]());
  pipe.on('data', (chunk: Buffer) => {
    lines.write(chunk);
    const turn = reading.update(lines.keptBytes);
    if (!turn || !mayPause()) return;
    pipe.pause();
    void turn.then(() => pipe.resume());
  });
}
