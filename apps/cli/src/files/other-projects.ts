import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Settings } from '@belay/settings';
import { tell } from '../terminal/output.ts';

/** A file that is checked without its own project's settings and lock can pass with mistakes that they would show. */
export function warnOfOtherProjects(paths: readonly string[], { configFile }: Settings): void {
  const inUse = configFile && realpathSync(configFile);
  for (const lock of new Set(paths.map((path) => nearestLock(resolve(path))))) {
    if (lock === undefined || (inUse && dirname(inUse) === realpathSync(dirname(lock)))) continue;
    if (!inUse && dirname(lock) === process.cwd()) continue;
    tell(`${lock} and the settings beside it are not used. Run this in that folder, or with --config.`, 'yellow');
  }
}

function nearestLock(path: string): string | undefined {
  const lock = join(path, 'belay.lock');
  if (existsSync(lock)) return lock;
  return dirname(path) === path ? undefined : nearestLock(dirname(path));
}
