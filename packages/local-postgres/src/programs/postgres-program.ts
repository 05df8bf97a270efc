import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Account, run } from '../processes/run.ts';
import type { Program } from './program.ts';

const OLDEST_MAJOR = 15;
const INSTALLED_MAJOR = 18;

/** Debian, Red Hat, Homebrew and Postgres.app keep one folder per version, off PATH. */
const VERSION_FOLDERS: readonly (readonly [parent: string, name: RegExp])[] = [
  ['/usr/lib/postgresql', /^\d/],
  ['/usr', /^pgsql-/],
  ['/opt/homebrew/opt', /^postgresql/],
  ['/usr/local/opt', /^postgresql/],
  ['/home/linuxbrew/.linuxbrew/opt', /^postgresql/],
  ['/Applications/Postgres.app/Contents/Versions', /^\d/],
];

/** With `major`, only that version will do: a data folder opens under no other. */
export function postgresProgram(account: Account | undefined, major?: number): Program {
  return {
    title:
      major === undefined
        ? `PostgreSQL ${OLDEST_MAJOR} or later`
        : `PostgreSQL ${major} (the version that wrote the data folder)`,
    commands: ['postgres', 'initdb'],
    accepts: (found) => (major === undefined ? found >= OLDEST_MAJOR : found === major),
    usualFolders,
    packages: {
      conda: `postgresql=${major ?? INSTALLED_MAJOR}`,
      debian: major === undefined ? 'postgresql' : `postgresql-${major}`,
      homebrew: `postgresql@${major ?? INSTALLED_MAJOR}`,
    },
    account,
  };
}

async function usualFolders(): Promise<string[]> {
  const folders: string[] = await run('pg_config', ['--bindir']).then(
    (folder) => [folder],
    () => [],
  );
  for (const [parent, pattern] of VERSION_FOLDERS) {
    const names = (await readdir(parent).catch(() => [])).filter((name) => pattern.test(name));
    const newestFirst = names.toSorted((a, b) => b.localeCompare(a, 'en', { numeric: true }));
    folders.push(...newestFirst.map((name) => join(parent, name, 'bin')));
  }
  return folders;
}
