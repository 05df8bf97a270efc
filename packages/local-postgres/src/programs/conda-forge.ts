import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isRoot } from '../processes/account.ts';
import { withLock } from '../processes/roster.ts';
import { run } from '../processes/run.ts';
import type { Program } from './program.ts';

/** A conda environment cannot be moved into place, so this file says that its installation reached the end. */
const COMPLETE = '.complete';

function serversFolder(): string {
  const { BELAY_CACHE, XDG_CACHE_HOME } = process.env;
  if (BELAY_CACHE) return resolve(BELAY_CACHE, 'servers');
  // Root's servers run under another account, which cannot enter root's home.
  if (isRoot()) return '/var/cache/belay/servers';
  return resolve(XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay', 'servers');
}

export async function cachedFolders(): Promise<string[]> {
  const servers = serversFolder();
  const names = await readdir(servers).catch(() => []);
  return names.filter((name) => existsSync(join(servers, name, COMPLETE))).map((name) => join(servers, name, 'bin'));
}

export async function installFromCondaForge(
  program: Program,
  spec: string,
  notify: (message: string) => void,
): Promise<void> {
  const servers = serversFolder();
  const prefix = join(servers, spec.replaceAll(/[^\w-]+/g, '-'));
  const firstCreated = await mkdir(servers, { recursive: true });
  // A strict umask must not hide the programs from the account that runs them.
  if (firstCreated !== undefined) await run('chmod', ['-R', 'a+rX', firstCreated]);
  await withLock(join(servers, '.lock'), async () => {
    if (existsSync(join(prefix, COMPLETE))) return;
    notify(`Found no ${program.title}. Installing conda-forge's build into ${prefix}; this happens once.`);
    await rm(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '-c', 'conda-forge'];
    await run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, spec]);
    if (program.account !== undefined) await run('chmod', ['-R', 'a+rX', prefix]);
    await writeFile(join(prefix, COMPLETE), '');
  });
}
