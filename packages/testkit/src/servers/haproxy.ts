import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findOrInstall, freePort, type Program } from '@belay/local-postgres';
import { atExit } from '../at-exit.ts';
import { tempDir } from '../temp-dir.ts';

const HAPROXY: Program = {
  title: 'HAProxy 2 or later',
  commands: ['haproxy'],
  versionFlag: '-v',
  accepts: (major) => major >= 2,
  usualFolders: () => Promise.resolve(['/usr/sbin', '/opt/homebrew/bin', '/usr/local/bin']),
  packages: { debian: 'haproxy', homebrew: 'haproxy' },
};

/** HAProxy in HTTP mode, on loopback. `rules` are the lines of its one `listen` section, such as its servers. */
export async function startHaproxy(rules: readonly string[]): Promise<{ url: string; stop: () => void }> {
  const command = join(await findOrInstall(HAPROXY, console.error), 'haproxy');
  const port = await freePort();
  const file = join(await tempDir(), 'haproxy.cfg');
  const section = [`bind 127.0.0.1:${port}`, 'mode http', 'timeout connect 5s', 'timeout client 60s', ...rules];
  await writeFile(
    file,
    `global\n  maxconn 200\n  nbthread 1\nlisten main\n${section.map((line) => `  ${line}\n`).join('')}`,
  );
  const proxy = spawn(command, ['-db', '-f', file], { stdio: ['ignore', 'ignore', 'inherit'] });
  const stop = () => void proxy.kill('SIGKILL');
  proxy.once('exit', atExit(stop));
  while (!(await isListening(port))) {
    if (proxy.exitCode !== null) throw new Error('HAProxy ended while starting. Its standard error says why.');
    await sleep(20);
  }
  return { url: `http://127.0.0.1:${port}`, stop };
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  const isConnected = await once(socket, 'connect').then(
    () => true,
    () => false,
  );
  socket.destroy();
  return isConnected;
}
