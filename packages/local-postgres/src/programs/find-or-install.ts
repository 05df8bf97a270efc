import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '@belay/workflow-model';
import { run } from '../processes/run.ts';
import {
  cachedFolders,
  installFromCondaForge,
  isOnPath,
  pathFolders,
  systemInstaller,
  withInstallerLock,
} from './installers.ts';
import type { Program } from './program.ts';

/** The folder that holds the program's commands. */
export async function findOrInstall(program: Program, notify: (message: string) => void): Promise<string> {
  const present = await find(program);
  if (present !== undefined) return present;

  const { conda } = program.packages;
  if (conda !== undefined && isOnPath('micromamba')) {
    await installFromCondaForge(program, conda, notify).catch((error: unknown) => {
      notify(`Could not install ${program.title} from conda-forge: ${messageOf(error)}`);
    });
    const cached = await find(program);
    if (cached !== undefined) return cached;
  }

  const install = await systemInstaller(program, notify);
  await withInstallerLock('system', async () => {
    // Another process may have installed it while this one waited for the lock.
    if ((await find(program)) === undefined) await install();
  });
  const installed = await find(program);
  if (installed !== undefined) return installed;
  throw new Error(
    `The system's package did not provide ${program.title}. Install it and put ${program.commands.join(' and ')} on PATH.`,
  );
}

async function find(program: Program): Promise<string | undefined> {
  for (const folder of new Set([...pathFolders(), ...(await program.usualFolders()), ...(await cachedFolders())])) {
    const found = await examine(program, folder).catch(() => undefined);
    if (found !== undefined) return found;
  }
  return undefined;
}

async function examine(program: Program, candidate: string): Promise<string | undefined> {
  // A command on PATH may be a link. The program's other commands are in the folder that it points into.
  const folder = dirname(await realpath(join(candidate, program.commands[0])));
  const versions = await Promise.all(
    program.commands.map(async (command) => {
      const banner = await run(join(folder, command), [program.versionFlag ?? '--version'], {
        account: program.account,
      });
      return /\d+(\.\d+)*/.exec(banner)?.[0] ?? '';
    }),
  );
  const [version = ''] = versions;
  const matching = versions.every((other) => other === version);
  return matching && program.accepts(Number.parseInt(version, 10)) ? folder : undefined;
}
