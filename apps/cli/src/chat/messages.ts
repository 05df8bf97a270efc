import { isUtf8 } from 'node:buffer';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError } from '@belay/workflow-model';
import { canAsk } from '../terminal/ask.ts';
import { tell } from '../terminal/output.ts';

/** Lines that arrive within this of each other were pasted, or typed ahead. */
const BURST_MS = 40;

/** What the user says: a line at a time from a pipe, and at a prompt on a terminal. */
export class Messages {
  #piped: AsyncIterator<string, undefined> | undefined;
  #typed: string[] = [];
  #history: string[] = [];
  #hasEnded = false;

  /** Null once the user has finished. */
  async next(): Promise<string | null> {
    for (;;) {
      const message = (canAsk() ? await this.#prompt() : await this.#readLine())?.trim();
      if (message === undefined || message === '/exit') return null;
      if (message !== '') return message;
    }
  }

  /** Keeps what was typed before a question was shown from being taken for its answer. */
  async setAsideTypedAhead(): Promise<void> {
    const terminal = this.#listen(undefined);
    await sleep(BURST_MS);
    terminal.close();
  }

  async #readLine(): Promise<string | undefined> {
    // Latin-1 hands each line's bytes over unchanged, so that bad ones can be refused rather than replaced.
    this.#piped ??= createInterface({
      input: process.stdin.setEncoding('latin1'),
      crlfDelay: Number.POSITIVE_INFINITY,
    })[Symbol.asyncIterator]();
    const { value } = await this.#piped.next();
    if (value === undefined) return undefined;
    const line = Buffer.from(value, 'latin1');
    if (!isUtf8(line)) throw new BelayError('bad_encoding', 'The piped line is not UTF-8. Convert the input to UTF-8.');
    return line.toString();
  }

  /** Reads one message. The terminal is released afterwards, because approval prompts need it too. */
  async #prompt(): Promise<string | undefined> {
    if (this.#typed.length === 0 && !this.#hasEnded) {
      tell('');
      const terminal = this.#listen(process.stderr);
      terminal.prompt();
      this.#hasEnded = await new Promise<boolean>((resolve) => {
        terminal.once('line', () => resolve(false)).once('close', () => resolve(true));
      });
      if (this.#hasEnded) tell('');
      else await sleep(BURST_MS);
      terminal.close();
    }
    return this.#typed.length === 0 ? undefined : this.#typed.splice(0).join('\n');
  }

  #listen(output: NodeJS.WritableStream | undefined) {
    return createInterface({ input: process.stdin, output, terminal: true, prompt: '> ', history: this.#history })
      .on('line', (line) => this.#typed.push(line))
      .on('history', (lines) => (this.#history = lines))
      .on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  }
}
