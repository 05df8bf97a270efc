import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findOrInstall, freePort, type Program } from '@belay/local-postgres';
import { Redis } from 'ioredis';
import { atExit } from '../at-exit.ts';
import { tempDir } from '../temp-dir.ts';

export interface TestRedis {
  readonly url: string;
  readonly pid: number;
  /** Empties it, keeping its connections. */
  flush(): Promise<void>;
  /** Kills it if it runs, and starts it empty at the same address. */
  restart(): Promise<void>;
  stop(): Promise<void>;
}

const REDIS: Program = {
  title: 'Redis 7 or later',
  commands: ['redis-server'],
  accepts: (major) => major >= 7,
  usualFolders: () => Promise.resolve(['/opt/homebrew/bin', '/usr/local/bin']),
  packages: { conda: 'redis-server', debian: 'redis-server', homebrew: 'redis' },
};

/** A Redis of the caller's own: on loopback, never evicting, and keeping nothing on disk. */
export function startRedis(settings: Readonly<Record<string, string>> = {}): Promise<TestRedis> {
  const all = { save: '""', appendonly: 'no', 'maxmemory-policy': 'noeviction', ...settings };
  return startWith(Object.entries(all).map(([name, value]) => `${name} ${value}`));
}

/** A Redis Sentinel on loopback, with these lines in its configuration. */
export function startSentinel(lines: readonly string[]): Promise<TestRedis> {
  return startWith(lines, ['--sentinel']);
}

async function startWith(lines: readonly string[], flags: readonly string[] = []): Promise<TestRedis> {
  const command = join(await findOrInstall(REDIS, console.error), 'redis-server');
  const folder = await tempDir();
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  await writeFile(join(folder, 'redis.conf'), ['bind 127.0.0.1', `port ${port}`, ...lines, ''].join('\n'));
  const args = [join(folder, 'redis.conf'), ...flags];
  let server = await launch(command, args, folder);

  async function stop(): Promise<void> {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill('SIGKILL');
    await once(server, 'exit');
  }

  return {
    url,
    get pid() {
      return server.pid ?? Number.NaN;
    },
    stop,
    async restart() {
      await stop();
      server = await launch(command, args, folder);
    },
    async flush() {
      const client = new Redis(url, { retryStrategy: () => null });
      await client.flushall().finally(() => client.disconnect());
    },
  };
}

function launch(command: string, args: readonly string[], cwd: string): Promise<ChildProcess> {
  const server = spawn(command, args, { cwd, env: { LC_ALL: 'C' }, stdio: ['ignore', 'pipe', 'pipe'] });
  server.once(
    'exit',
    atExit(() => void server.kill('SIGKILL')),
  );
  return new Promise((resolve, reject) => {
    let log = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        log += text;
        if (/Ready to accept connections|Sentinel ID is/.test(log)) resolve(server);
      });
    }
    server.once('error', reject);
    server.once('close', () => reject(new Error(`${command} ended while starting:\n${log}`)));
  });
}
