import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isOffLimits, type Settings } from '@belay/settings';
import { errorCode, isWorkflowFileName, messageOf } from '@belay/workflow-model';

export interface Scan {
  /** Each workflow file's absolute path, with when it was last written and a text that changes when it does. */
  readonly files: Map<string, { readonly version: string; readonly writtenAt: number }>;
  /** The files and folders that could not be looked at, with the reason. Nothing in them counts as removed. */
  readonly unreadable: Map<string, string>;
}

/** Only these errors prove that a path is gone. */
export function isGone(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '');
}

/** Lists the files of the `workflows` folders, at any depth and through links. */
export async function scanFolders(settings: Settings): Promise<Scan> {
  const scan: Scan = { files: new Map(), unreadable: new Map() };
  const visit = async (path: string, above: readonly string[]): Promise<void> => {
    if (isOffLimits(path, settings)) return;
    try {
      const found = await stat(path);
      if (found.isFile() && isWorkflowFileName(path))
        scan.files.set(path, {
          version: [found.ino, found.size, found.mtimeMs, found.ctimeMs].join(),
          writtenAt: found.mtimeMs,
        });
      if (!found.isDirectory()) return;
      // Skip a link that leads back to a parent folder, which would loop for ever.
      const real = await realpath(path);
      if (above.includes(real)) return;
      for (const entry of await readdir(path, { withFileTypes: true })) {
        if (!entry.isFile() || isWorkflowFileName(entry.name)) await visit(join(path, entry.name), [...above, real]);
      }
    } catch (error) {
      if (!isGone(error)) scan.unreadable.set(path, messageOf(error));
    }
  };
  for (const folder of settings.workflows) await visit(folder, []);
  return scan;
}
