import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '@belay/workflow-model';
import { run } from '../processes/run.ts';
import { cachedFolders, installFromCondaForge } from './conda-forge.ts';
import type { Program } from './program.ts';
import { isOnPath, pathFolders } from './search-path.ts';
import { inTurn } from './servers-folder.ts';
import { systemInstaller } from './system-packages.ts';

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
  await inTurn('system', async () => {
    // Whoever had the turn before may have installed it.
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
  // A link on PATH stands for the installation it points into, where the other commands are.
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
