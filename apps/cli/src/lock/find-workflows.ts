import { readdir, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Settings } from '@belay/platform/settings';
import { isWorkflowFileName } from '@belay/workflow-model';
import { type InspectedFile, inspectWorkflowFile } from '../files/workflow-file.ts';

/** The files at these absolute paths, and the workflows in those that are folders, at any depth. */
export async function findWorkflows(paths: readonly string[], settings: Settings): Promise<InspectedFile[]> {
  const named = new Set(paths);
  // Runs can write to the workspace, and locking a workflow starts the commands that it defines.
  const { configFile, workspace, home } = settings;
  const ignored = [configFile, workspace, `${workspace}.namespaces`, home];
  const files = new Set((await Promise.all(paths.map((path) => filesAt(path, ignored)))).flat());
  const found: InspectedFile[] = [];
  for (const file of [...files].toSorted()) {
    const read = await inspectWorkflowFile(relative(process.cwd(), file), settings);
    const isOtherKind = file.endsWith('package.json') || read.errors.some(({ code }) => code === 'not_a_workflow');
    if (named.has(file) || !isOtherKind) found.push(read);
  }
  return found;
}

async function filesAt(path: string, ignored: readonly (string | null)[]): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true });
  const found = entries.map(async (entry) => {
    if (entry.name.startsWith('.') || ignored.includes(join(path, entry.name))) return [];
    const isSearched = entry.isDirectory() && entry.name !== 'node_modules';
    if (isSearched) return filesAt(join(path, entry.name), ignored);
    return isWorkflowFileName(entry.name) && !entry.isDirectory() ? [join(path, entry.name)] : [];
  });
  return (await Promise.all(found)).flat();
}
