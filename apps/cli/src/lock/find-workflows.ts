import { relative } from 'node:path';
import type { Settings } from '@belay/settings';
import { isWorkflowFileName } from '@belay/workflow-model';
import { filesUnder, isFolder } from '../files/files-under.ts';
import { type InspectedFile, inspectWorkflowFile } from '../files/workflow-file.ts';

/** The files at these absolute paths, and the workflows in those that are folders, at any depth. */
export async function findWorkflows(paths: readonly string[], settings: Settings): Promise<InspectedFile[]> {
  const named = new Set(paths);
  const files = new Set((await Promise.all(paths.map((path) => filesAt(path, settings)))).flat());
  const found: InspectedFile[] = [];
  for (const file of [...files].toSorted()) {
    const read = await inspectWorkflowFile(relative(process.cwd(), file), settings);
    const isOtherKind = file.endsWith('package.json') || read.errors.some(({ code }) => code === 'not_a_workflow');
    if (named.has(file) || !isOtherKind) found.push(read);
  }
  return found;
}

async function filesAt(path: string, settings: Settings): Promise<string[]> {
  return (await isFolder(path))
    ? (await Array.fromAsync(filesUnder(path, settings))).filter(isWorkflowFileName)
    : [path];
}
