import { basename, sep } from 'node:path';
import type { Settings } from './settings.ts';

/**
 * Whether a search for the operator's workflows and tests passes over this absolute path. Runs can write to the
 * workspaces, so nothing there may be taken for the operator's own.
 */
export function isOffLimits(path: string, { configFile, workspace, home, workflows }: Settings): boolean {
  if ([configFile, workspace, `${workspace}.namespaces`, home].includes(path)) return true;
  // A hidden folder or a package is searched only where the settings lead into it.
  return (
    /^(\..*|node_modules)$/s.test(basename(path)) && !workflows.some((named) => `${named}${sep}`.startsWith(path + sep))
  );
}
