import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Settings } from '@belay/settings';
import { LOCK_FILE } from '@belay/workflow-model/lock';
import { tell } from '../terminal/output.ts';

/** A file that is checked without its own project's settings and lock can pass with mistakes that they would show. */
export function warnOfOtherProjects(paths: readonly string[], { projectDir }: Settings): void {
  for (const lock of new Set(paths.map((path) => nearestLock(resolve(path))))) {
    if (lock === undefined || realpathSync(dirname(lock)) === realpathSync(projectDir)) continue;
    tell(`${lock} and the settings beside it are not used. Run this in that folder, or with --config.`, 'yellow');
  }
}

function nearestLock(path: string): string | undefined {
  const lock = join(path, LOCK_FILE);
  if (existsSync(lock)) return lock;
  return dirname(path) === path ? undefined : nearestLock(dirname(path));
}
