// Installs and starts other people's software. What is installed is pinned, and is kept in Belay's cache folder.
import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { withLock } from '@belay/local-postgres';
import { atExit, isListening } from '@belay/testkit';
import { cacheFolder } from '../../bin/launcher/modern-node.mjs';

export const here = (path) => join(import.meta.dirname, path);

/** Runs a program to its end, and gives what it printed. It rejects, with all of that, unless the exit code is 0. */
export async function run(command, args, options = {}) {
  try {
    return (await promisify(execFile)(command, args, { maxBuffer: 2 ** 28, ...options })).stdout;
  } catch (error) {
    if (error.code === 'ENOENT') throw new Error(`npm run interop needs ${command} on PATH.`, { cause: error });
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** Gives a folder that `install` has filled. It is filled anew when `pins` changes. */
export async function installed(name, pins, install) {
  const folder = join(
    cacheFolder(),
    'interop',
    `${name}-${createHash('sha256').update(pins).digest('hex').slice(0, 12)}`,
  );
  await mkdir(`${folder}.lock`, { recursive: true });
  await withLock(`${folder}.lock`, async () => {
    if (existsSync(join(folder, 'installed'))) return;
    console.error(`Installing ${name} into ${folder}`);
    await rm(folder, { recursive: true, force: true });
    await install(folder);
    await writeFile(join(folder, 'installed'), '');
  });
  return folder;
}

/** The `bin` folder of a virtual environment with exactly the packages of `python/NAME.txt`. */
export async function pythonWith(name) {
  const requirements = here(`python/${name}.txt`);
  const folder = await installed(name, await readFile(requirements, 'utf8'), async (target) => {
    await run('python3', ['-m', 'venv', target]);
    const quietly = ['--quiet', '--disable-pip-version-check', '--no-compile'];
    await run(join(target, 'bin/pip'), ['install', ...quietly, '--no-deps', '--requirement', requirements]);
  });
  return join(folder, 'bin');
}

/** Starts a server, and waits until it listens on the loopback `port`. It is ended with the test file at the latest. */
export async function startServer(command, args, port, options = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const server = { url: `http://127.0.0.1:${port}`, output: '', stop: () => void child.kill('SIGKILL') };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (server.output += text));
  child.once('exit', atExit(server.stop));
  while (!(await isListening(port))) {
    if (child.exitCode !== null || child.signalCode !== null)
      throw new Error(`${command} ended as it started:\n${server.output}`);
    await sleep(50);
  }
  return server;
}
