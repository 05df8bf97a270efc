import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { isRoot } from '../processes/account.ts';
import type { Program } from './program.ts';
import { isOnPath } from './search-path.ts';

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
