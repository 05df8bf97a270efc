import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { atExit } from '../at-exit.ts';

export const BELAY_BIN = fileURLToPath(new URL('../../../../bin/belay.mjs', import.meta.url));

export interface Finished {
  /** Null if a signal ended it. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** A run of the built `belay` command, or of a program that wraps it. */
export class BelayProcess {
  stdout = '';
  stderr = '';
  readonly finished: Promise<Finished>;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor([command = '', ...args]: readonly string[], cwd: string, env: NodeJS.ProcessEnv) {
    this.#child = spawn(command, args, { cwd, env });
    this.#child.stdout.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.#child.stdin.on('error', () => undefined);
    const forget = atExit(() => this.signal('SIGKILL'));
    this.finished = new Promise((resolve) => {
      this.#child.once('close', (code) => {
        forget();
        resolve({ code, stdout: this.stdout, stderr: this.stderr });
      });
    });
  }

  get pid(): number {
    return this.#child.pid ?? Number.NaN;
  }

  type(text: string | Uint8Array): void {
    this.#child.stdin.write(text);
  }

  endInput(): void {
    this.#child.stdin.end();
  }

  signal(name: NodeJS.Signals): void {
    this.#child.kill(name);
  }

  stop(name: NodeJS.Signals = 'SIGTERM'): Promise<Finished> {
    this.signal(name);
    return this.finished;
  }

  /** Resolves once either stream has shown the pattern. Rejects, with all that was printed, if the process ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((resolve, reject) => {
      const streams = [this.#child.stdout, this.#child.stderr];
      const look = () => {
        const match = pattern.exec(this.stdout) ?? pattern.exec(this.stderr);
        if (!match) return;
        for (const stream of streams) stream.off('data', look);
        resolve(match);
      };
      for (const stream of streams) stream.on('data', look);
      look();
      void this.finished.then(() =>
        reject(new Error(`It ended without printing ${pattern}:\n${this.stdout}${this.stderr}`)),
      );
    });
  }
}
