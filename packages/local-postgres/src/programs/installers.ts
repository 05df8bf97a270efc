import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { withLock } from '../processes/roster.ts';
import { isRoot, run } from '../processes/run.ts';
import type { Program } from './program.ts';

function serversFolder(): string {
  const { BELAY_CACHE, XDG_CACHE_HOME } = process.env;
  if (BELAY_CACHE) return resolve(BELAY_CACHE, 'servers');
  // Root's servers run under another account, which cannot enter root's home.
  if (isRoot()) return '/var/cache/belay/servers';
  return resolve(XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay', 'servers');
}

/** An installer fails or spoils its files if two of it run at once, so this user's processes take turns. */
export async function withInstallerLock<Result>(
  installer: 'conda' | 'system',
  install: () => Promise<Result>,
): Promise<Result> {
  const servers = serversFolder();
  const firstCreated = await mkdir(servers, { recursive: true });
  // A strict umask must not hide the programs from the account that runs them.
  if (firstCreated !== undefined) await run('chmod', ['-R', 'a+rX', firstCreated]);
  return withLock(join(servers, `.${installer}-lock`), install);
}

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
  await withInstallerLock('conda', async () => {
    if (existsSync(join(prefix, COMPLETE))) return;
    notify(`Found no ${program.title}. Installing conda-forge's build into ${prefix}; this happens once.`);
    await rm(prefix, { recursive: true, force: true });
    const channel = ['--override-channels', '-c', 'conda-forge'];
    await run('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, spec]);
    if (program.account !== undefined) await run('chmod', ['-R', 'a+rX', prefix]);
    await writeFile(join(prefix, COMPLETE), '');
  });
}

/** What installs Debian's or Homebrew's package. It asks first on a terminal, and never uses sudo without one. */
export async function systemInstaller(
  program: Program,
  notify: (message: string) => void,
): Promise<() => Promise<void>> {
  const command = installCommand(program);
  if (command === undefined) {
    throw new Error(`Found no ${program.title}. Install it and put ${program.commands.join(' and ')} on PATH.`);
  }
  const onTerminal = process.stdin.isTTY && process.stderr.isTTY;
  const allowed = onTerminal
    ? await confirm(`Found no ${program.title}. Run \`${command}\`?`)
    : !command.startsWith('sudo');
  if (!allowed) throw new Error(`Found no ${program.title}. Install it with: ${command}`);

  return async () => {
    notify(`Installing ${program.title} with: ${command}`);
    // Standard output may be carrying JSON or a protocol, so the installer writes to standard error.
    const installer = spawn(command, {
      shell: true,
      stdio: [onTerminal ? 'inherit' : 'ignore', process.stderr, process.stderr],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
    await once(installer, 'exit');
    if (installer.exitCode !== 0) throw new Error(`\`${command}\` failed. Install ${program.title}, then try again.`);
  };
}

function installCommand({ packages }: Program): string | undefined {
  if (packages.debian !== undefined && isOnPath('apt-get')) {
    const sudo = isRoot() ? '' : 'sudo ';
    return `${sudo}apt-get update -qq && ${sudo}apt-get install -qq -y ${packages.debian}`;
  }
  return isOnPath('brew') ? `brew install ${packages.homebrew}` : undefined;
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function isOnPath(command: string): boolean {
  return pathFolders().some((folder) => existsSync(join(folder, command)));
}
