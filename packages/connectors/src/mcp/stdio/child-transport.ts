import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { type ServerTransport, within } from '@belay/runtime';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import spawn from 'cross-spawn';
import { FailureError } from '../../failure.ts';
import type { ServerContext } from '../server-context.ts';
import { messageLimit, protectNumbers, standInFor } from '../wire/inbound.ts';
import { LineReader } from '../wire/line-reader.ts';
import { HAS_PROCESS_GROUPS } from './process-groups.ts';
import { startFailure } from './start-failure.ts';

export type StdioSettings = Extract<ServerTransport, { kind: 'stdio' }>;

const EXIT_GRACE_MS = 500;
const STDERR_CHARACTERS = 2000;

/** The SDK's own stdio transport cannot start a process group, and one oversized message ends all of its calls. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of the child's standard error. The SDK recognises stdio by this property and by `pid`. */
  stderr = '';
  /** Why the connection ended, unless it was asked to. */
  ending: string | undefined;
  readonly #settings: StdioSettings;
  readonly #context: ServerContext;
  #child: ChildProcess | undefined;
  #exited: Promise<unknown> = Promise.resolve();
  #drained: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(settings: StdioSettings, context: ServerContext) {
    this.#settings = settings;
    this.#context = context;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get isOpen(): boolean {
    return this.#closing === undefined;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#settings;
    if (!this.isOpen) throw this.#notSent();
    try {
      // A group of its own can be ended as a whole, and does not get the terminal's Ctrl-C.
      const options = { cwd, env: { ...getDefaultEnvironment(), ...env }, detached: HAS_PROCESS_GROUPS };
      const child = spawn(command, args, { ...options, windowsHide: true });
      if (child.pid !== undefined) this.#adopt(child, child.pid);
      await once(child, 'spawn');
    } catch (error) {
      throw new FailureError(startFailure(this.#context, this.#settings, error));
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const stdin = this.#child?.stdin;
    if (!this.isOpen || !stdin?.writable) throw this.#notSent();
    // The calls of one commit are sent in one tick, and so share one system call.
    if (stdin.writableCorked === 0) {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    stdin.write(`${JSON.stringify(message)}\n`);
  }

  close(): Promise<void> {
    this.#closing ??= this.#stop();
    return this.#closing;
  }

  #adopt(child: ChildProcess, pid: number): void {
    this.#child = child;
    this.#context.groups.watch(pid);
    this.#exited = new Promise((resolve) => child.once('exit', resolve));
    this.#drained = new Promise((resolve) => child.once('close', resolve));
    const lose = (ending: string) => {
      if (this.isOpen) this.ending = ending;
      void this.close();
    };
    child.on('error', (error) => lose(`failed (${error.message})`));
    child.on('exit', (code, signal) => {
      const ending = signal ? `was ended by ${signal}` : `exited with code ${code}`;
      // Its pipes often close a moment before its exit is known, and the exit says more.
      if (this.ending?.startsWith('closed')) this.ending = ending;
      lose(ending);
    });
    child.stdin?.on('error', () => lose('closed its standard input'));

    const output = new LineReader(messageLimit(this.#context.resultBytes), {
      onLine: (line) => this.#receive(line),
      onLongLine: (head, tail) => {
        const standIn = standInFor(head, tail);
        if (standIn === undefined) lose('wrote a line far beyond limits.result_size');
        else this.#receive(standIn);
      },
    });
    child.stdout?.on('data', (chunk: Buffer) => output.write(chunk));
    child.stdout?.on('error', () => lose('closed its standard output'));
    child.stdout?.on('end', () => {
      output.flush();
      lose('closed its standard output');
    });

    // Logged in whole lines, so that a secret is never cut in two before it is masked.
    const log = (line: string) => this.#context.logger.debug({ server: this.#context.name, stream: 'stderr' }, line);
    const errors = new LineReader(2 ** 16, { onLine: log, onLongLine: () => log('(a very long line)') });
    child.stderr?.on('data', (chunk: Buffer) => {
      errors.write(chunk);
      this.stderr = lastLines(this.stderr + chunk.toString());
    });
    child.stderr?.on('error', () => {}).on('end', () => errors.flush());
  }

  #receive(line: string): void {
    const message = parseMessage(protectNumbers(line));
    if (message) this.onmessage?.(message);
    // Plenty of servers print a banner or a log line where only messages belong.
    else if (line.trim()) this.#context.logger.debug({ server: this.#context.name, stream: 'stdout' }, line);
  }

  async #stop(): Promise<void> {
    const child = this.#child;
    child?.stdin?.end();
    await within(EXIT_GRACE_MS, this.#exited).catch(() => undefined);
    const ended = child?.pid === undefined ? undefined : this.#context.groups.end(child.pid);
    // An answer written just before the exit may still be in the pipe.
    await within(EXIT_GRACE_MS, this.#drained).catch(() => undefined);
    for (const stream of child?.stdio ?? []) stream?.destroy();
    this.onclose?.();
    await ended;
    await within(EXIT_GRACE_MS, this.#exited).catch(() => undefined);
  }

  #notSent(): FailureError {
    const message = `The server "${this.#context.name}" ${this.ending ?? 'was stopped'} before the call was sent.`;
    return new FailureError({ kind: 'not_sent', message });
  }
}

/** Whoever takes the message checks the rest of its shape. */
function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    const message: JSONRPCMessage | null = JSON.parse(line);
    return message?.jsonrpc === '2.0' ? message : undefined;
  } catch {
    return undefined;
  }
}

function lastLines(text: string): string {
  if (text.length <= STDERR_CHARACTERS) return text;
  const tail = text.slice(-STDERR_CHARACTERS);
  return tail.slice(tail.trimEnd().indexOf('\n') + 1);
}
