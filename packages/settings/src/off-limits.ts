import { basename, sep } from 'node:path';
import type { Settings } from './settings.ts';

/**
 * Whether searches for workflows and tests must skip this absolute path. Runs can write to the workspaces, so no file
 * there may be trusted as the operator's.
 */
export function isOffLimits(path: string, { configFile, workspace, home, workflows }: Settings): boolean {
  if ([configFile, workspace, `${workspace}.namespaces`, home].includes(path)) return true;
  // Hidden folders and node_modules are skipped, unless a `workflows` folder is in them.
  return (
    /^(\..*|node_modules)$/s.test(basename(path)) && !workflows.some((named) => `${named}${sep}`.startsWith(path + sep))
  );
}
