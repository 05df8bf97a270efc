import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isOffLimits, type Settings } from '@belay/settings';
import { cannotRead } from './user-files.ts';

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}

/**
 * Lists the files under a folder, at any depth, in order of name. An unreadable folder is an error by default, or a
 * check could pass without having seen its files.
 */
export async function* filesUnder(
  folder: string,
  settings: Settings,
  { skipUnreadable = false } = {},
): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    if (skipUnreadable) return [];
    throw cannotRead(folder, error);
  });
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (isOffLimits(resolve(path), settings)) continue;
    if (entry.isDirectory()) yield* filesUnder(path, settings, { skipUnreadable });
    else if (entry.isFile() || entry.isSymbolicLink()) yield path;
  }
}
