import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { followEntries, gateFile, type LedgerEntry } from './entries.ts';
import type { ServerOptions } from './server/options.ts';
import type { ServerCommand } from './server-command.ts';

export type StdioOptions = Pick<ServerOptions, 'revision' | 'stubborn'>;

export interface ServeOptions extends Pick<ServerOptions, 'revision' | 'port' | 'token' | 'resumable'> {
  /** Streamable HTTP unless it says otherwise. */
  readonly transport?: 'http' | 'sse';
}

export interface ServedLedger {
  readonly url: string;
  readonly port: number;
  readonly pid: number;
  /** From now on, every MCP session so far gets a 404. */
  expireSessions(): Promise<void>;
  /** Kills the process, with whatever calls it holds. */
  stop(): Promise<void>;
}

/** An MCP server that writes down each call it gets. All processes started from one ledger share its entries. */
export interface Ledger {
  readonly dir: string;
  readonly stdio: ServerCommand;
  stdioWith(options: StdioOptions): ServerCommand;
  serve(options?: ServeOptions): Promise<ServedLedger>;
  entries(): LedgerEntry[];
  /** The `started` entries with this label, or all of them. */
  calls(label?: string): LedgerEntry[];
  /** Lets the calls with `hold: gate` go on, now and later. The next call with `freeze: gate` blocks its whole process. */
  release(gate: string): void;
  /** Stops what `serve` started, and removes the folder unless the caller supplied it. */
  dispose(): Promise<void>;
}

const MAIN = fileURLToPath(new URL('../../ledger-server.mjs', import.meta.url));

export function createLedger(givenDir?: string): Ledger {
  const dir = givenDir === undefined ? mkdtempSync(join(tmpdir(), 'belay-ledger-')) : resolve(givenDir);
  mkdirSync(dir, { recursive: true });
  const readAdded = followEntries(dir);
  const stops: (() => Promise<void>)[] = [];
  let known: LedgerEntry[] = [];

  const entries = () => {
    known = known.concat(readAdded());
    return [...known];
  };
  const stdioWith = (options: StdioOptions) => commandFor({ ...options, dir, transport: 'stdio' });

  return {
    dir,
    stdio: stdioWith({}),
    stdioWith,
    serve: (options = {}) => serve({ ...options, dir, transport: options.transport ?? 'http' }, stops),
    entries,
    calls: (label) =>
      entries().filter((entry) => entry.event === 'started' && (label === undefined || entry.label === label)),
    release: (gate) => writeFileSync(gateFile(dir, gate), ''),
    async dispose() {
      await Promise.all(stops.map((stop) => stop()));
      if (givenDir === undefined) await rm(dir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function commandFor(options: ServerOptions): ServerCommand {
  return { command: process.execPath, args: [MAIN, JSON.stringify(options)], env: {} };
}

async function serve(options: ServerOptions, stops: (() => Promise<void>)[]): Promise<ServedLedger> {
  const { command, args } = commandFor(options);
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = new Promise((done) => child.once('close', done));
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  stops.push(stop);
  for await (const url of createInterface({ input: child.stdout })) {
    child.stdout.resume();
    return {
      url,
      port: Number(new URL(url).port),
      pid: child.pid ?? Number.NaN,
      async expireSessions() {
        await fetch(new URL('/expire-sessions', url), { method: 'POST' });
      },
      stop,
    };
  }
  throw new Error('The ledger server exited before it listened. Its standard error says why.');
}
