import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '@belay/workflow-model';
import { readIfPresent, writePrivate } from '../files.ts';
import { freePort } from '../processes/free-port.ts';
import { inspectProcess } from '../processes/inspect-process.ts';
import { type Account, lastLines } from '../processes/run.ts';
import type { Layout } from './layout.ts';

export interface Server {
  readonly pid: number;
  readonly port: number;
}

interface Launch {
  readonly layout: Layout;
  readonly data: string;
  readonly bin: string;
  readonly account: Account | undefined;
  readonly settings: Readonly<Record<string, string>>;
}

const POLL_MS = 10;
/** Long enough for crash recovery, or a last checkpoint, on a slow disk. */
const SERVER_TIMEOUT_MS = 300_000;
const ATTEMPTS = 20;
/**
 * Start-up errors that are worth retrying: another process took the port first, or the sessions of a killed server have
 * not exited yet.
 */
const TEMPORARY_ERRORS = /Address already in use|pre-existing shared memory block|lock file .* already exists/;

const DEFAULT_SETTINGS = { fsync: 'on', max_connections: '200', log_checkpoints: 'off' };
/** Postgres gets no Unix socket, because a socket's path has a length limit that a deep BELAY_HOME could pass. */
const LOOPBACK_ONLY = { listen_addresses: '127.0.0.1', unix_socket_directories: '' };

/** The server of this data folder, if one runs. One that is starting or stopping is given time to finish. */
export async function runningServer(data: string): Promise<Server | undefined> {
  const deadline = Date.now() + SERVER_TIMEOUT_MS;
  for (;;) {
    const lines = (await readIfPresent(join(data, 'postmaster.pid')))?.split('\n') ?? [];
    const pid = Number(lines[0]);
    // After a restart of the machine the recorded id may belong to anything.
    if (!(pid > 0) || !(await inspectProcess(pid))?.command.includes(` -D ${data} `)) return undefined;
    if (lines[7]?.trim() === 'ready') return { pid, port: Number(lines[3]) };
    if (Date.now() > deadline) throw new Error(`Process ${pid} is neither ready nor gone. End it, then try again.`);
    await sleep(POLL_MS);
  }
}

export async function startServer(launch: Launch): Promise<Server> {
  for (let attempt = 1; ; attempt += 1) {
    const server = await tryToStart(launch);
    if (server !== undefined) return server;
    const log = (await readIfPresent(launch.layout.log)) ?? '';
    if (attempt === ATTEMPTS || !TEMPORARY_ERRORS.test(log)) {
      throw new Error(`The server ended while starting. From ${launch.layout.log}:\n${lastLines(log)}`);
    }
    await sleep(250);
    const rival = await runningServer(launch.data);
    if (rival !== undefined) return rival;
  }
}

async function tryToStart({ layout, data, bin, account, settings }: Launch): Promise<Server | undefined> {
  // Prefer the previous port, so that after a crash the other processes that use this server can reconnect at the same
  // address.
  const port = await freePort(Number(await readIfPresent(layout.port)) || 0);
  await writePrivate(layout.port, String(port));
  // No server is running, so the pid file is stale. Removing it is safe: Postgres checks its shared memory too, and
  // refuses to start while any process of an old server lives.
  await rm(join(data, 'postmaster.pid'), { force: true });
  await rename(layout.log, `${layout.log}.previous`).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });

  const options = Object.entries({ ...DEFAULT_SETTINGS, ...settings, ...LOOPBACK_ONLY, port });
  const args = ['-D', data, ...options.flatMap(([name, value]) => ['-c', `${name}=${value}`])];
  const log = await open(layout.log, 'a', 0o600);
  try {
    // A session of its own keeps a terminal's Ctrl-C away: Belay needs the database while it drains.
    const child = spawn(join(bin, 'postgres'), args, {
      ...account,
      cwd: '/',
      env: serverEnvironment(),
      detached: true,
      stdio: ['ignore', log.fd, log.fd],
    });
    await once(child, 'spawn');
    child.unref();
    while (child.exitCode === null && child.signalCode === null) {
      const server = await runningServer(data);
      if (server !== undefined) return server;
      await sleep(POLL_MS);
    }
    return undefined;
  } finally {
    await log.close();
  }
}

/** SIGINT ends the sessions and writes a checkpoint. SIGQUIT leaves the data as a crash would. */
export async function stopServer(data: string, signal: 'SIGINT' | 'SIGQUIT'): Promise<void> {
  const server = await runningServer(data);
  if (server === undefined) return;
  try {
    process.kill(server.pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH') throw error;
  }
  const deadline = Date.now() + SERVER_TIMEOUT_MS;
  while ((await inspectProcess(server.pid)) !== undefined) {
    if (Date.now() > deadline) throw new Error(`Process ${server.pid} did not stop. End it with SIGQUIT.`);
    await sleep(POLL_MS);
  }
}

/**
 * The environment for Postgres. It leaves out Belay's secrets, and any PG* variable that is meant for another server.
 */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const { PATH, LD_LIBRARY_PATH } = process.env;
  return { PATH, LD_LIBRARY_PATH, LC_ALL: 'C', TZ: 'UTC' };
}
