import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../processes/run.ts';
import type { Program } from './program.ts';
import { inTurn, serversFolder } from './servers-folder.ts';

/** A conda environment cannot be moved into place, so this file says that its installation reached the end. */
const COMPLETE = '.complete';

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
  const prefix = join(serversFolder(), spec.replaceAll(/[^\w-]+/g, '-'));
  await inTurn('conda', async () => {
    if (existsSync(join(prefix, COMPLETE))) return;
    notify(`Found no ${program.title}. Installing conda-forge's build into ${prefix}; this happens once.`);
    await rm(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '-c', 'conda-forge'];
    await run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, spec]);
    if (program.account !== undefined) await run('chmod', ['-R', 'a+rX', prefix]);
    await writeFile(join(prefix, COMPLETE), '');
  });
}
