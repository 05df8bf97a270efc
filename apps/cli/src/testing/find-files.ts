import { readdir, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Settings } from '@belay/platform/settings';
import { BelayError, isTestFileName, isWorkflowFileName } from '@belay/workflow-model';

/** In order of their names. Runs can write to the workspace, so it is left out, as are hidden folders and packages. */
export async function* filesUnder(folder: string, settings: Settings): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules' || resolve(path) === settings.workspace) continue;
    if (entry.isDirectory()) yield* filesUnder(path, settings);
    else if (entry.isFile() || entry.isSymbolicLink()) yield path;
  }
}

/** Finding none is an error, so that a wrong path cannot pass. */
export async function findTestFiles(paths: readonly string[], settings: Settings): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => null))?.isDirectory();
    const files = isFolder
      ? (await Array.fromAsync(filesUnder(path, settings))).filter(isTestFileName)
      : [await testFileFor(path)];
    if (files.length === 0) {
      const place = path === '.' ? 'this folder' : path;
      throw new BelayError('bad_usage', `There is no *.test.yaml file under ${place}. See belay test --help.`);
    }
    for (const file of files) found.set(resolve(file), file);
  }
  return [...found.values()];
}

/** A workflow's file stands for the test file beside it. */
async function testFileFor(path: string): Promise<string> {
  if (!isWorkflowFileName(path)) return path;
  const beside = path.replace(/\.\w+$/, '.test.yaml');
  return (await stat(beside).catch(() => null)) ? beside : path;
}

/** Beside the test file, else in the project's folder, from which `--from-run` writes its paths. */
export async function findWorkflow(written: string, testFile: string, { projectDir }: Settings): Promise<string> {
  const places = [dirname(testFile), projectDir].map((folder) => resolve(folder, written.replaceAll('\\', '/')));
  for (const place of places) if (await stat(place).catch(() => null)) return place;
  return places[0] ?? written;
}
