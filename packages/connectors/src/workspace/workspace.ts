import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { BelayError } from '@belay/workflow-model';

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;
const OTHER_NAMESPACES = '.namespaces';

/**
 * A namespace's folder. The default namespace uses the whole workspace, so the others get folders next to it and not
 * inside it.
 */
export function workspaceOf(workspace: string, namespace: string): string {
  const root = resolve(workspace);
  if (namespace === 'default') return root;
  // Capitals are escaped too, or two namespaces would share a folder where file names ignore case.
  const folder = namespace.replace(/[^a-z0-9_-]/g, (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return join(root + OTHER_NAMESPACES, folder || '%');
}

/**
 * Where `path` really is, with every link followed. It need not exist. Throws if that is outside `root`.
 * Callers must use the returned path and not their own, so that what was checked is what is opened.
 */
export async function resolveInside(root: string, path: string): Promise<string> {
  if (path.includes('\0') || path.length > LONGEST_PATH) {
    throw new BelayError('invalid_path', `A path may have at most ${LONGEST_PATH} characters, and no NUL.`);
  }
  const realRoot = await followLinks(root, { left: MOST_LINKS });
  const real = await followLinks(resolve(realRoot, path), { left: MOST_LINKS });
  if (!isWithin(realRoot, real)) {
    throw new BelayError('outside_workspace', `"${path}" leads outside the workspace. Use a path inside it.`);
  }
  return real;
}

/** Whether the runs of some namespace can reach `path`, which need not exist. */
export async function isInAnyWorkspace(workspace: string, path: string): Promise<boolean> {
  const real = await followLinks(path, { left: MOST_LINKS });
  for (const root of [workspace, `${resolve(workspace)}${OTHER_NAMESPACES}`]) {
    if (isWithin(await followLinks(root, { left: MOST_LINKS }), real)) return true;
  }
  return false;
}

function isWithin(root: string, path: string): boolean {
  const way = relative(root, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Unlike `realpath`, this also follows a link whose target is missing: a write would create that target. */
async function followLinks(path: string, links: { left: number }): Promise<string> {
  const existing = await realpath(path).catch(() => undefined);
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const parent = await followLinks(dirname(path), links);
  const entry = join(parent, basename(path));
  const target = await readlink(entry).catch(() => undefined);
  if (target === undefined) return entry;
  if (--links.left < 0) throw new BelayError('invalid_path', 'The path leads into a loop of symbolic links.');
  return followLinks(resolve(parent, target), links);
}
